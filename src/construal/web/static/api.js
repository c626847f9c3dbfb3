// Requests to the server, one at a time for each view.

const ABORT_DELAY_MS = 250; // how long a running request may delay a newer one
const RETRY_INTERVAL_MS = 2000;

// Queued requests are coalesced, so a dragged slider gets steady replies and a slow request is superseded.
export function createClient(resultsElement, retryButton, onReply) {
  let activeController = null;
  let queuedRequest = null;
  let lastRequest = null;
  let retryTimer;

  async function sendQueuedRequest() {
    const { route, body } = queuedRequest;
    const controller = new AbortController();
    [activeController, queuedRequest] = [controller, null];
    let reply;
    let retryable = true;
    try {
      const headers = { "Content-Type": "application/json" };
      const response = await fetch(`api/${route}`, { method: "POST", headers, body: JSON.stringify(body), signal: controller.signal });
      reply = await response.json();
      retryable = response.status === 503;
    } catch {
      reply = { error: "The server did not answer. Start “construal serve” again; what you typed is kept." };
    }
    activeController = null;
    if (!controller.signal.aborted) {
      resultsElement.classList.toggle("stale", Boolean(reply.error));
      retryButton.hidden = !retryable;
      if (retryable && !queuedRequest) retryTimer = setTimeout(retryRequest, RETRY_INTERVAL_MS);
      onReply(reply, body);
    }
    if (queuedRequest) sendQueuedRequest();
    else resultsElement.setAttribute("aria-busy", "false");
  }

  function sendRequest(route, body) {
    clearTimeout(retryTimer);
    queuedRequest = lastRequest = { route, body };
    resultsElement.setAttribute("aria-busy", "true");
    const superseded = activeController;
    if (superseded) setTimeout(() => superseded.abort(), ABORT_DELAY_MS);
    else sendQueuedRequest();
  }

  function retryRequest() {
    sendRequest(lastRequest.route, lastRequest.body);
  }

  function cancelRequest() {
    clearTimeout(retryTimer);
    retryButton.hidden = true;
    queuedRequest = null;
    activeController?.abort();
  }

  retryButton.addEventListener("click", retryRequest);
  return { sendRequest, cancelRequest };
}
