// Jobs in a pool of workers. A worker is used again, unless its job is cancelled or it is idle for long.

import type { PlainMesh } from "./inputs.js";
import type { Job } from "./jobs.js";
import { loadModule } from "./load.js";
import { coreCount, type Listener, startThread, type Thread } from "./thread.js";
import type { Watch } from "./types.js";
import type { Request } from "./worker.js";

/** An idle worker may still hold the memory of its last job. */
const IDLE_MS = 30_000;

interface Member {
  thread: Thread;
  hear?: Listener;
  timer?: ReturnType<typeof setTimeout>;
}

const idle: Member[] = [];
/** What starts each job that waits for its turn, in their order. */
const waiting = new Set<() => void>();
let running = 0;

function take(): Member {
  const member: Member = idle.pop() ?? { thread: startThread((reply) => member.hear?.(reply)) };
  clearTimeout(member.timer);
  return member;
}

function putBack(member: Member): void {
  idle.push(member);
  member.thread.rest();
  member.timer = setTimeout(() => idle.splice(idle.indexOf(member), 1)[0].thread.end(), IDLE_MS);
  member.timer.unref?.();
}

function startWaiting(): void {
  for (const start of waiting) {
    // With two at the least, one long job cannot hold up all the others.
    if (running >= Math.max(coreCount(), 2)) return;
    waiting.delete(start);
    running++;
    start();
  }
}

function inTurn<T>(request: Request, { onProgress, signal }: Watch): Promise<T> {
  return new Promise((resolve, reject) => {
    let member: Member | undefined;
    let isOver = false;
    const finish = (release: (member: Member) => void): void => {
      if (isOver) return;
      isOver = true;
      signal?.removeEventListener("abort", cancel);
      if (member) release(Object.assign(member, { hear: undefined }));
      if (!waiting.delete(start)) running--;
      startWaiting();
    };
    const abandon = (reason: unknown): void => {
      reject(reason);
      finish(({ thread }) => thread.end());
    };
    const cancel = (): void => abandon(signal?.reason);
    const guarded = (act: () => void): void => {
      try {
        act();
      } catch (error) {
        abandon(error);
      }
    };
    const hear: Listener = (reply) => {
      if ("share" in reply) return guarded(() => onProgress?.(reply.share));
      if ("failed" in reply) return abandon(reply.failed);
      if ("result" in reply) resolve(reply.result as T);
      else reject(reply.error);
      finish(putBack);
    };
    const start = (): void => guarded(() => (member = Object.assign(take(), { hear })).thread.post(request));
    signal?.addEventListener("abort", cancel);
    waiting.add(start);
    startWaiting();
  });
}

export async function inWorker<T>(mesh: PlainMesh, job: Job, watch: Watch): Promise<T> {
  const module = await loadModule();
  watch.signal?.throwIfAborted();
  return inTurn({ module, mesh, job }, watch);
}
