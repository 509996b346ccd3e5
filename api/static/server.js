// Every call to the server. Failures are thrown with a message for players.

const UNREACHABLE = "The server cannot be reached. Check the Wi-Fi, then try again.";

function failure(status, body) {
  const detail = body?.detail;
  const message = Array.isArray(detail) ? `That was not accepted: ${detail[0].msg}.` : detail;
  return Object.assign(new Error(message ?? "Something went wrong on the server."), { status });
}

/** Gives null for a reply without content. */
export async function call(method, path, body, headers = {}) {
  const response = await fetch(path, {
    method,
    headers: { "Content-Type": "application/json", ...headers },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout?.(20000),
  }).catch(() => Promise.reject(new Error(UNREACHABLE)));
  const reply = await response.json().catch(() => null);
  if (!response.ok && response.status !== 304) throw failure(response.status, reply);
  return reply;
}

/** `progress` is told the share that has been sent. A busy server is tried again. */
export async function scan(file, rules, progress, tries = 10) {
  const form = new FormData();
  form.append("files", file);
  form.append("qwinto_scoring", rules.scoring);
  form.append("skip_penalty", rules.skip_penalty);
  form.append("pictures", "true");
  const request = new XMLHttpRequest(); // fetch cannot report an upload's progress
  await new Promise((resolve, reject) => {
    request.open("POST", "/api/scans");
    request.responseType = "json";
    request.upload.onprogress = (event) => progress(event.loaded / event.total);
    request.onload = resolve;
    request.onerror = () => reject(new Error(UNREACHABLE));
    request.send(form);
  });
  if (request.status === 503 && tries) {
    await new Promise((wake) => setTimeout(wake, request.getResponseHeader("Retry-After") * 1000));
    return scan(file, rules, progress, tries - 1);
  }
  if (request.status !== 200) throw failure(request.status, request.response);
  return request.response;
}
