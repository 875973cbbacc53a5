// Loading the WebAssembly module, once.

let loading: Promise<WebAssembly.Module> | undefined;
let loaded: WebAssembly.Module | undefined;

async function bytesAt(place: string | URL): Promise<BufferSource> {
  if (String(place).startsWith("file:")) return process.getBuiltinModule("node:fs").readFileSync(new URL(place));
  const response = await fetch(place);
  if (!response.ok) throw new Error(`${place}: ${response.status} ${response.statusText}`);
  return response.arrayBuffer();
}

async function compile(source: string | URL | BufferSource): Promise<WebAssembly.Module> {
  return WebAssembly.compile(typeof source === "string" || source instanceof URL ? await bytesAt(source) : source);
}

/** Not every bundler copies the module's file, but each follows an import. That copy is larger, so it comes second. */
async function compileOwn(): Promise<WebAssembly.Module> {
  try {
    return await compile(new URL("./hullsmith.wasm", import.meta.url));
  } catch {
    const letters = atob((await import("./embedded-module.js")).MODULE);
    return compile(new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at)));
  }
}

/** A load that failed may be tried again. */
export async function loadModule(source?: string | URL | BufferSource): Promise<WebAssembly.Module> {
  try {
    return (loaded = await (loading ??= source ? compile(source) : compileOwn()));
  } catch (error) {
    loading = undefined;
    throw error;
  }
}

export function loadedModule(): WebAssembly.Module {
  if (!loaded) throw new Error("call `await init()` first");
  return loaded;
}
