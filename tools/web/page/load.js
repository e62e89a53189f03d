// Finding out whether motes can run here, and downloading it.

/** @returns {Promise<string | undefined>} Why it can't, in a sentence. */
export async function obstacle() {
  if (!isSecureContext) return "WebGPU needs a page that is served over HTTPS, or from this machine.";
  if (!("gpu" in navigator)) return "This browser has no WebGPU.";
  if (await navigator.gpu.requestAdapter()) return undefined;
  const lesser = await navigator.gpu.requestAdapter(/** @type {object} */ ({ featureLevel: "compatibility" }));
  if (lesser) return "This browser offers only WebGPU's compatibility mode on your GPU, and motes needs core WebGPU.";
  return "This browser offers no WebGPU on your GPU.";
}

/** @param {HTMLProgressElement} progress */
export async function download(progress) {
  const response = await fetch("motes_web_bg.wasm.gzip");
  if (!response.ok || !response.body) throw new Error(`The server answered ${response.status}.`);
  const length = Number(response.headers.get("Content-Length"));
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, controller) {
      received += chunk.length;
      if (length) progress.value = received / length;
      controller.enqueue(chunk);
    },
  });
  const wasm = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(wasm, { headers: { "Content-Type": "application/wasm" } }));
}
