// The files that were dropped or chosen. They are copied at once, so what happens to them on the disk does not matter.

/** The content of each file, by its path from the folder that they share. */
export type Sources = Map<string, Blob>;

const MODELS = /\.(obj|off|stl|ply|dae|fbx|gltf|glb)$/i;

async function copied(path: string, file: File): Promise<[string, Blob]> {
  const bytes = await file.arrayBuffer().catch((cause: Error) => {
    throw new Error(`${path}: ${cause.message}`, { cause });
  });
  return [path, new Blob([bytes])];
}

async function copiedFrom(entry: FileSystemEntry, path: string): Promise<[string, Blob][]> {
  if (entry.isFile) return [await copied(path, await new Promise((...ends) => (entry as FileSystemFileEntry).file(...ends)))];
  const [reader, files] = [(entry as FileSystemDirectoryEntry).createReader(), [] as [string, Blob][]];
  // A folder's entries come in batches, of which the last is empty.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (batch.length === 0) return files;
    for (const inner of batch.filter(({ name }) => !name.startsWith("."))) files.push(...(await copiedFrom(inner, `${path}/${inner.name}`)));
  }
}

export async function chosen(files: File[]): Promise<Sources> {
  return new Map(await Promise.all(files.map((file) => copied(file.name, file))));
}

/** It must be called during the drop, as the browser empties `items` afterwards. */
export async function dropped({ items }: DataTransfer): Promise<Sources> {
  const reads = [...items].map(async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? copiedFrom(entry, entry.name) : file ? [await copied(file.name, file)] : [];
  });
  const files = (await Promise.all(reads)).flat();
  // One folder stands for what is in it, so that a download names a texture as the model does.
  return new Map(reads.length === 1 ? files.map(([path, content]) => [path.replace(/^[^/]*\//, ""), content]) : files);
}

/** The paths of the meshes. If there is none it gives the first file, whose refusal says what can be opened. */
export function modelsIn(sources: Sources): string[] {
  const models = [...sources.keys()].filter((path) => MODELS.test(path));
  return models.length > 0 ? models : [...sources.keys()].slice(0, 1);
}
