/** A database in this thread's own engine. */
import type { Engine, Snapshot } from "../../generated/dynaglass.js";
import type { Options } from "../options.js";
import { type Backend, type Body, closedError, type Reader } from "./backend.js";
import { Clock } from "./clock.js";
import { type Instance, loadInstance } from "./wasm.js";

type Control = (this: Engine, now: number, argument: unknown) => unknown;

interface Waiter {
  answer(status: number, body: Uint8Array): void;
  reject(error: unknown): void;
}

/** Snapshots belong to no one database, and are known by an id so that remote callers can name them. */
const snapshots = new Map<string, { instance: Instance; snapshot: Snapshot }>();
const idPrefix = Math.random().toString(36).slice(2);
let idCount = 0;

export class LocalBackend implements Backend {
  readonly instance: Instance;
  readonly clock: Clock;
  #engine: Engine | undefined;
  readonly #waiting = new Map<number, Waiter>();
  #cancelWake: (() => void) | undefined;

  static async create({ mode = "instant", seed = 1, clock: kind, cluster }: Options = {}): Promise<LocalBackend> {
    if (!Number.isSafeInteger(seed) || seed < 0)
      throw new TypeError(`dynaglass: seed is a whole number from 0 up, not ${JSON.stringify(seed)}.`);
    const clock = new Clock(kind);
    const instance = await loadInstance();
    const engine = instance.guard(() => new instance.bindings.Engine(clock.now(), { mode, seed, cluster }));
    return new LocalBackend(instance, engine, clock);
  }

  constructor(instance: Instance, engine: Engine, clock: Clock) {
    this.instance = instance;
    this.#engine = engine;
    this.clock = clock;
  }

  /** Runs `work` on the engine at once, with the host's time. */
  use<T>(work: (engine: Engine, now: number) => T): T {
    const engine = this.#engine;
    if (!engine) throw closedError();
    return this.instance.guard(() => work(engine, this.clock.now()));
  }

  /** Runs `work`, which replaces the engine's state. Requests that were waiting in the old one reject. */
  replace(work: (engine: Engine, now: number) => void): void {
    this.use(work);
    if (this.#waiting.size === 0) return;
    this.#rejectWaiting(new Error("dynaglass: the database was restored while this request was waiting."));
  }

  send<T>(operation: string, body: Body, read: Reader<T>): T | Promise<T> {
    this.instance.checkRoom(operation, body.length);
    const reply = this.use((engine, now) => engine.submit(now, operation.length, this.instance.write(operation, body)));
    try {
      // A status, or a ticket as a negative number.
      if (reply >= 0) return read(reply, this.instance.output());
      return new Promise((resolve, reject) => {
        this.#waiting.set(-1 - reply, { answer: (status, bytes) => resolve(read(status, bytes)), reject });
      });
    } finally {
      if (this.#waiting.size > 0) this.#wake(0);
    }
  }

  async call<T>(name: string, argument?: unknown): Promise<T> {
    try {
      return this.#call(name, argument) as T;
    } finally {
      if (this.#waiting.size > 0) this.#wake(0);
    }
  }

  async fork(): Promise<LocalBackend> {
    return this.use((engine) => new LocalBackend(this.instance, engine.fork(), this.clock));
  }

  async close(): Promise<void> {
    if (this.#engine && !this.instance.trapped) this.use((engine) => engine.free());
    this.#engine = undefined;
    this.#rejectWaiting(closedError());
  }

  #call(name: string, argument: unknown): unknown {
    switch (name) {
      case "snapshot": {
        const id = `${idPrefix}-${idCount++}`;
        snapshots.set(id, { instance: this.instance, snapshot: this.use((engine) => engine.snapshot()) });
        return id;
      }
      case "release": {
        const held = snapshots.get(argument as string);
        snapshots.delete(argument as string);
        if (held && !held.instance.trapped) held.snapshot.free();
        return undefined;
      }
      case "restore":
        return this.replace((engine, now) => engine.restore(now, this.#snapshot(argument)));
      case "diff":
        return this.use((engine, now) => engine.diff(now, this.#snapshot(argument)));
      case "backoff":
        if (this.clock.runs && this.use((engine) => engine.is_realistic())) return false;
        this.#call("advance", argument);
        return true;
      default:
        this.instance.checkRoom(name);
        return this.use((engine, now) => {
          const control = Reflect.get(engine, `control_${name}`) as Control | undefined;
          if (!control) throw new Error(`dynaglass: there is no control call named ${JSON.stringify(name)}.`);
          return control.call(engine, now, argument);
        });
    }
  }

  #snapshot(id: unknown): Snapshot {
    const held = snapshots.get(id as string);
    if (held?.instance === this.instance) return held.snapshot;
    throw new Error("dynaglass: this snapshot was released, or was taken in another thread, tab or server.");
  }

  /** Hands out the answers that are ready, and sets a timer while any request still waits. */
  #wake(skipped: number): void {
    this.#cancelWake?.();
    try {
      if (skipped > 0) this.use((engine, now) => engine.control_advance(now, skipped));
      for (let ready = this.#poll(); ready; ready = this.#poll()) {
        const [ticket, status] = ready as unknown as [number, number];
        const waiter = this.#waiting.get(ticket);
        this.#waiting.delete(ticket);
        try {
          waiter?.answer(status, this.instance.output());
        } catch (error) {
          waiter?.reject(error);
        }
      }
      const due = this.#waiting.size > 0 ? this.use((engine) => engine.next_due()) : undefined;
      if (due !== undefined) this.#cancelWake = this.clock.after(Math.max(due, 1), (skip) => this.#wake(skip));
    } catch (error) {
      this.#rejectWaiting(error);
    }
  }

  #poll(): Uint32Array | undefined {
    return this.use((engine, now) => engine.poll(now));
  }

  #rejectWaiting(error: unknown): void {
    this.#cancelWake?.();
    for (const waiter of this.#waiting.values()) waiter.reject(error);
    this.#waiting.clear();
  }
}
