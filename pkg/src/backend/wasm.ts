/**
 * One WebAssembly instance holds every database of a thread. A trap spoils
 * that instance for good, so the next database gets a fresh one.
 */
import { inflateEngine, TextDecoder, TextEncoder } from "#platform";
import { type Bindings, instantiate } from "../../generated/bindings.js";
import { encoder } from "../wire/text.js";
import { BODY_BYTES_MAX, type Body } from "./backend.js";

/** Above this many characters a body is measured first, rather than given room for three bytes each. */
const ENCODE_IN_PLACE_MAX = 1 << 20;

/** One more than the engine takes. It refuses such a body unread, so the rest need not reach it. */
const BODY_BYTES_READ = BODY_BYTES_MAX + 1;

/** While the memory is smaller than this, there is no need to ask for room. */
const ROOMY_BYTES_MAX = 2 ** 31;

/** There is always room to parse a body up to this long. A longer one may take so many bytes for each of its own. */
const SMALL_BODY_MAX = 1 << 20;
const PARSED_PER_BYTE_MAX = 32;

const ADDS_DATA = /^(Put|Update|Create|Restore|BatchWrite|TransactWrite|Execute|BatchExecute|load|generate|simul)/;

export class Instance {
  /** Everything that `src/wasm` exports. */
  readonly bindings: Bindings;
  #trap: Error | undefined;
  #bytes = new Uint8Array();

  constructor(module: WebAssembly.Module) {
    const isTrapped = () => this.trapped;
    // A finalizer that ran in a trapped instance would throw where nobody can catch it.
    class Finalizers<T> extends FinalizationRegistry<T> {
      constructor(finalize: (held: T) => void) {
        super((held) => isTrapped() || finalize(held));
      }
    }
    this.bindings = instantiate(module, { TextDecoder, TextEncoder, FinalizationRegistry: Finalizers });
  }

  get trapped(): boolean {
    return this.#trap !== undefined;
  }

  /** Runs calls into the instance, unless it has trapped. */
  guard<T>(work: () => T): T {
    if (this.#trap) throw this.#trap;
    try {
      return work();
    } catch (cause) {
      // A stack overflow leaves the instance as a trap does. Rust's own errors are plain `Error`s.
      if (!(cause instanceof WebAssembly.RuntimeError || cause instanceof RangeError)) throw cause;
      this.#trap = new Error(
        `dynaglass: the engine crashed (${this.bindings.last_panic() ?? cause.message}), and the databases it held ` +
          "in memory are lost. Create or open a database to start again. Please report this as a bug.",
        { cause },
      );
      throw this.#trap;
    }
  }

  /** Once memory is nearly full, refuses an operation or control call that adds data or has a large body. */
  checkRoom(name: string, bodyLength = 0): void {
    if (this.#memory().length < ROOMY_BYTES_MAX) return;
    const bytes = bodyLength > SMALL_BODY_MAX && bodyLength <= BODY_BYTES_MAX ? bodyLength * PARSED_PER_BYTE_MAX : 0;
    if ((bytes === 0 && !ADDS_DATA.test(name)) || this.guard(() => this.bindings.has_room(bytes))) return;
    throw new Error(
      `dynaglass: ${name} was refused, because the databases of this thread are near WebAssembly's limit of memory. ` +
        "Their data is intact. Delete items or tables, close databases or release snapshots.",
    );
  }

  /** Puts an operation's name and body where the engine reads them; returns their total length. */
  write(operation: string, body: Body): number {
    if (body.length > BODY_BYTES_READ) body = body.slice(0, BODY_BYTES_READ);
    if (typeof body === "string" && body.length > ENCODE_IN_PLACE_MAX) body = encoder.encode(body);
    const room = typeof body === "string" ? body.length * 3 : body.length;
    const name = this.bindings.reserve_input(operation.length + room);
    const start = name + operation.length;
    const memory = this.#memory();
    for (let i = 0; i < operation.length; i++) memory[name + i] = Math.min(operation.charCodeAt(i), 0x7f);
    if (typeof body === "string") {
      return operation.length + encoder.encodeInto(body, memory.subarray(start, start + room)).written;
    }
    memory.set(body, start);
    return operation.length + body.length;
  }

  /** The engine's latest answer, valid until the next call. */
  output(): Uint8Array {
    const start = this.bindings.output_start();
    return this.#memory().subarray(start, start + this.bindings.output_length());
  }

  #memory(): Uint8Array {
    // Growing the memory empties every view of it.
    if (this.#bytes.length === 0) this.#bytes = new Uint8Array(this.bindings.memory.buffer);
    return this.#bytes;
  }
}

let compiled: Promise<WebAssembly.Module> | undefined;
let current: Instance | undefined;

/** The instance that new databases go to. */
export async function loadInstance(): Promise<Instance> {
  if (current && !current.trapped) return current;
  compiled ??= inflateEngine().then((bytes) => WebAssembly.compile(bytes));
  const module = await compiled;
  if (!current || current.trapped) current = new Instance(module);
  return current;
}
