/** The WebAssembly module in base64. `build.js` writes it. */
export const MODULE: string;
