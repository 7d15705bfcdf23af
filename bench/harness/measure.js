/** Timing. Contenders take turns in short rounds, so that a noisy machine slows them all alike. */

export const settings = { smoke: false };

/** `full`, or a hundredth of it in a smoke run. */
export const scaled = (full) => (settings.smoke ? Math.ceil(full / 100) : full);

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, each) => sum + Math.log(each), 0) / values.length);

/**
 * Microseconds a call for each of `{ name: (i) => … }`: the median of its rounds, after a warm-up.
 * Self-contained, so that its text can run in a browser.
 */
export async function race(contenders, { rounds, roundMs }) {
  const runs = Object.entries(contenders).map(([name, call]) => ({ name, call, calls: 0, times: [] }));
  for (let round = -3; round < rounds; round++) {
    // Each round has another order, since a contender inherits the garbage and the cold caches of the one before.
    const drawn = runs.map((run) => [Math.random(), run]).sort(([a], [b]) => a - b);
    for (const [, run] of drawn) {
      const start = performance.now();
      const first = run.calls;
      do await run.call(run.calls++);
      while (performance.now() - start < roundMs);
      if (round >= 0) run.times.push(((performance.now() - start) * 1000) / (run.calls - first));
    }
  }
  return Object.fromEntries(runs.map(({ name, times }) => [name, times.sort((a, b) => a - b)[times.length >> 1]]));
}

export const pace = () => (settings.smoke ? { rounds: 1, roundMs: 3 } : { rounds: 9, roundMs: 60 });

export const measure = (contenders) => race(contenders, pace());

/** Milliseconds for one run of something long. */
export async function timeOnce(work) {
  globalThis.gc?.();
  const start = performance.now();
  await work();
  return performance.now() - start;
}
