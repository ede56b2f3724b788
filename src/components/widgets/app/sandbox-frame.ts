const ANSWER_MS = 10_000;

export interface SandboxOptions {
  /** See `Apps.emptyPage`. */
  emptyPage?: string;
  signal: AbortSignal;
}

/** Bundlers know this form, and copy the file. Our own builds do it in `scripts/app-sandbox.mjs`. */
const sandboxUrl = (): URL => new URL('./app-sandbox.html', import.meta.url);

function newFrame(parent: Element, properties: Partial<HTMLIFrameElement>): HTMLIFrameElement {
  const frame = parent.ownerDocument.createElement('iframe');
  frame.style.cssText = 'display:block;width:100%;height:100%;border:0';
  return Object.assign(frame, { title: 'App sandbox', referrerPolicy: 'no-referrer' }, properties);
}

function load(parent: Element, frame: HTMLIFrameElement, signal: AbortSignal): Promise<HTMLIFrameElement> {
  signal.throwIfAborted();
  signal.addEventListener('abort', () => frame.remove());
  return new Promise((resolve) => {
    frame.addEventListener('load', () => resolve(frame));
    parent.append(frame);
  });
}

/** Without `allow-same-origin`, so the frame's origin is opaque. `allow-forms` lets `submit` events fire. */
function sandboxed(frame: HTMLIFrameElement): HTMLIFrameElement {
  frame.setAttribute('sandbox', 'allow-scripts allow-forms');
  return frame;
}

/** A `srcdoc` frame inherits its parent's policy, so its parent must be a page that has none. */
async function loadInside(emptyPage: string, parent: Element, signal: AbortSignal): Promise<HTMLIFrameElement> {
  const response = await fetch(sandboxUrl(), { signal });
  if (!response.ok) throw new Error(`The sandbox page ${response.url} is missing (HTTP ${response.status}).`);
  const srcdoc = await response.text();
  const holder = (await load(parent, newFrame(parent, { src: emptyPage }), signal)).contentDocument;
  // Whatever kept the page from loading is reported by the caller.
  if (!holder) return new Promise(() => {});
  holder.documentElement.style.cssText = 'height:100%;color-scheme:light dark';
  holder.body.style.cssText = 'height:100%;margin:0';
  return load(holder.body, sandboxed(newFrame(holder.body, { srcdoc })), signal);
}

/** Rejects when the page's policy blocks the frame, or the sandbox stays silent. */
function rejectIfBlocked(address: URL, signal: AbortSignal): Promise<never> {
  return new Promise((_resolve, reject) => {
    const onViolation = ({ effectiveDirective, disposition, blockedURI }: SecurityPolicyViolationEvent): void => {
      if (disposition !== 'enforce' || effectiveDirective !== 'frame-src' || !address.href.startsWith(blockedURI))
        return;
      const source = address.origin === location.origin ? "'self'" : address.origin;
      reject(
        new Error(`This page's Content-Security-Policy blocks the app's sandbox. It needs "frame-src ${source}".`),
      );
    };
    const silence =
      `The sandbox page ${address.href} did not answer. ` +
      'It must be served as HTML, with no Content-Security-Policy or X-Frame-Options header that blocks it.';
    const timer = setTimeout(() => reject(new Error(silence)), ANSWER_MS);
    document.addEventListener('securitypolicyviolation', onViolation, { signal });
    signal.addEventListener('abort', () => {
      clearTimeout(timer);
      reject(signal.reason);
    });
  });
}

/** Runs an app in a frame inside `parent`, until `signal` aborts. Its messages travel on the port that this gives. */
export async function openSandbox(
  parent: Element,
  app: { html: string; policy: string },
  { emptyPage, signal }: SandboxOptions,
): Promise<MessagePort> {
  const address = emptyPage ? new URL(emptyPage, location.href) : sandboxUrl();
  const handOver = async (): Promise<MessagePort> => {
    const frame = await (emptyPage
      ? loadInside(address.href, parent, signal)
      : load(parent, sandboxed(newFrame(parent, { src: address.href })), signal));
    const [receipt, messages] = [new MessageChannel(), new MessageChannel()];
    // An opaque origin cannot be named.
    frame.contentWindow?.postMessage(app, '*', [receipt.port2, messages.port2]);
    await new Promise((resolve) => (receipt.port1.onmessage = resolve));
    receipt.port1.close();
    return messages.port1;
  };
  const settled = new AbortController();
  try {
    return await Promise.race([rejectIfBlocked(address, AbortSignal.any([signal, settled.signal])), handOver()]);
  } finally {
    settled.abort();
  }
}
