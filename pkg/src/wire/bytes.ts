export function joinBytes(chunks: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(chunks.reduce((length, chunk) => length + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}

const POOL_BYTES = 16_384;
let pool = new Uint8Array();
let pooled = 0;

/** A copy that may share its buffer with others: a buffer of its own costs more than a small request. */
export function pooledCopy(bytes: Uint8Array): Uint8Array {
  // The smallest arrays have no buffer until one is asked for.
  if (bytes.length <= 64 || bytes.length > POOL_BYTES / 4) return new Uint8Array(bytes);
  if (pooled + bytes.length > pool.length) [pool, pooled] = [new Uint8Array(POOL_BYTES), 0];
  pool.set(bytes, pooled);
  pooled += bytes.length;
  return pool.subarray(pooled - bytes.length, pooled);
}
