// Serves a flat folder on this computer alone: node web/serve.mjs FOLDER [PORT]
import fs from 'node:fs/promises';
import http from 'node:http';
import path from 'node:path';

/** @type {Record<string, string>} */
const TYPES = {
  '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript', '.wasm': 'application/wasm',
  '.svg': 'image/svg+xml', '.gif': 'image/gif',
};

const [folder, port = '8000'] = process.argv.slice(2);
const server = http.createServer(async (request, response) => {
  const name = path.basename((request.url ?? '').split('?')[0]) || 'index.html';
  try {
    const body = await fs.readFile(path.join(folder, name));
    response.writeHead(200, {'content-type': TYPES[path.extname(name)] ?? 'text/plain'}).end(body);
  } catch {
    response.writeHead(404).end('not found');
  }
});
server.on('error', error => {
  console.error(`Cannot serve on port ${port} (${error.message}). Name another, as in: scripts/web 8080`);
  process.exitCode = 1;
});
server.listen(Number(port), '127.0.0.1', () => {
  const address = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`Open http://127.0.0.1:${address.port}/ (Ctrl+C stops the server)`);
});
