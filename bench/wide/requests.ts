const REQUEST_EVENTS = 1000;

export async function ask<Answer>(url: string, path: string, init?: RequestInit): Promise<Answer> {
  const response = await fetch(`${url}/api/${path}`, init);
  if (!response.ok) throw new Error(`${path} was answered with ${await response.text()}`);
  return (await response.json()) as Answer;
}

export const posting = (lines: readonly string[]): RequestInit => ({
  method: 'POST',
  headers: { 'content-type': 'application/x-ndjson' },
  body: lines.join('\n'),
});

/** Posts one request, and throws unless all of it applied. */
export async function apply(url: string, request: RequestInit): Promise<void> {
  const { command } = await ask<{ command: string }>(url, 'events', request);
  const { status, rejected } = await ask<{ status: string; rejected: string[] }>(url, `commands/${command}`);
  if (status !== 'applied') throw new Error(`a command was ${status}: ${rejected[0]}`);
}

export async function postInParts(url: string, lines: readonly string[]): Promise<void> {
  for (let first = 0; first < lines.length; first += REQUEST_EVENTS)
    await ask(url, 'events', posting(lines.slice(first, first + REQUEST_EVENTS)));
}
