// build.mjs writes each WebAssembly module as a script, gzipped and in base 64, so that no bundler has to find a file.
declare module '*.wasm' {
  const text: string;
  export default text;
}
