/** `worker.ts` and all that it imports, as one script. `build.js` writes it. */
export const WORKER: string;
