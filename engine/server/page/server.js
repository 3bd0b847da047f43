// Calls the server, with the access token that this tab was given.

const KEY = "hopgraph-token";

export function setToken(token) {
  sessionStorage.setItem(KEY, token.trim());
}

// A failure has the server's reason, and its `status`.
export async function call(path, body, { method = body ? "POST" : "GET", signal } = {}) {
  const headers = new Headers({ "Content-Type": "application/json" });
  const token = sessionStorage.getItem(KEY);
  // A header holds bytes, and the server compares them with its token's UTF-8.
  if (token) headers.set("Authorization", `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}`);
  const reply = await fetch(path, { method, headers, signal, body: JSON.stringify(body) })
    .catch(() => Promise.reject(new Error("The server cannot be reached.")));
  if (reply.status === 204) return null;
  const result = await reply.json().catch(() => null);
  if (reply.ok && result) return result;
  const reason = result?.error ?? `the server replied ${reply.status}`;
  throw Object.assign(new Error(`${reason[0].toUpperCase()}${reason.slice(1)}.`), { status: reply.status });
}
