/** What is to be stopped or closed, last to first. */
export type Ends = (() => Promise<unknown>)[];

/** Does some work, and then ends all that it started, whether or not it failed. */
export async function withEnds<Result>(work: (ends: Ends) => Promise<Result>): Promise<Result> {
  const ends: Ends = [];
  try {
    return await work(ends);
  } finally {
    for (const end of ends.reverse()) await end();
  }
}
