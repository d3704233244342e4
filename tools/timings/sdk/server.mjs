// The official TypeScript SDK serving one tool, as lean as its stateless mode allows:
// bare node:http, servers and their validator reused, and a single token held as a hash.
import { createHash } from "node:crypto";
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";

const [name, resultJSON, token] = process.argv.slice(2);
const result = JSON.parse(resultJSON);
const digest = (text) => createHash("sha256").update(text).digest("hex");
const accepted = digest(`Bearer ${token}`);
const jsonSchemaValidator = new AjvJsonSchemaValidator();

function newServer() {
  const server = new McpServer({ name: "peer", version: "1" }, { jsonSchemaValidator });
  server.registerTool(name, {}, () => ({
    content: [{ type: "text", text: JSON.stringify(result) }],
    structuredContent: result,
  }));
  return server;
}

// The SDK refuses to use a stateless transport twice, and a server holds one at a time.
const idle = [];

async function answer(request, response, body) {
  const server = idle.pop() ?? newServer();
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
  response.on("close", () => server.close().then(() => idle.push(server)));
  await server.connect(transport);
  await transport.handleRequest(request, response, JSON.parse(body));
}

const listener = createServer((request, response) => {
  if (digest(request.headers.authorization ?? "") !== accepted) {
    response.writeHead(401).end();
    return;
  }
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => answer(request, response, Buffer.concat(chunks)));
});
listener.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${listener.address().port}`));
