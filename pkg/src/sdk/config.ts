/** Plugs into the AWS SDK where its HTTP client would be, so marshalling, retries and middleware stay real. */
import { type Backend, type Body, type Reader, STATUS_LOST } from "../backend/backend.js";
import { pooledCopy } from "../wire/bytes.js";
import { lostResponseError } from "../wire/errors.js";
import { CONTENT_TYPE, nextRequestId, operationOf } from "../wire/headers.js";
import { type StrategyProvider, withoutSleep } from "./retry.js";

/** Finds the database for a request, as it is made. */
export type Route = () => Backend;

interface SdkRequest {
  headers: Record<string, string>;
  body?: Body;
}

interface SdkResponse {
  response: { statusCode: number; headers: Record<string, string>; body: Uint8Array };
}

/** Fits `DynamoDBClient` and `DynamoDBStreamsClient`. Spread it to add settings of your own. */
export interface ClientConfig {
  region: string;
  endpoint: string;
  credentials: { accessKeyId: string; secretAccessKey: string };
  requestHandler: {
    handle(request: SdkRequest, options?: { abortSignal?: { aborted: boolean } }): Promise<SdkResponse>;
  };
}

const toResponse: Reader<SdkResponse> = (statusCode, body) => {
  if (statusCode === STATUS_LOST) throw lostResponseError();
  const headers = { "content-type": CONTENT_TYPE, "x-amzn-requestid": nextRequestId() };
  return { response: { statusCode, headers, body: pooledCopy(body) } };
};

/** Shared between copies of this package, such as its ES module and CommonJS builds. */
const OURS = Symbol.for("dynaglass.requestHandler");

export const isOurs = (requestHandler: unknown): boolean => OURS in Object(requestHandler);

function requestHandler(route: Route): ClientConfig["requestHandler"] & { [OURS]: true } {
  return {
    [OURS]: true,
    async handle({ headers, body = "" }, options) {
      if (options?.abortSignal?.aborted) throw Object.assign(new Error("Request aborted"), { name: "AbortError" });
      return route().send(operationOf(headers["x-amz-target"] ?? headers["X-Amz-Target"]), body, toResponse);
    },
  };
}

const REGION = "us-east-1";
/** Nothing connects to it. Should the handler be replaced, requests still stay on this machine. */
const ENDPOINT = { protocol: "http:", hostname: "127.0.0.1", port: 1, path: "/" };
const credentials = () => ({ accessKeyId: "dynaglass", secretAccessKey: "dynaglass" });
const signer = { sign: async (request: unknown) => request };

/** SDKs from before October 2023 lack these, and keep their own sleeps. */
interface Extensible {
  retryStrategy?(): StrategyProvider;
  setRetryStrategy(provider: StrategyProvider): void;
}

/** Settings for a client's constructor. */
export function clientConfig(route: Route): ClientConfig {
  const config = {
    region: REGION,
    endpoint: `http://${ENDPOINT.hostname}:${ENDPOINT.port}`,
    credentials: credentials(),
    requestHandler: requestHandler(route),
    signer,
    cacheEndpoints: true,
    // These three would otherwise come from the environment, where they can start a look-up or refuse the endpoint.
    defaultsMode: "standard",
    useFipsEndpoint: false,
    useDualstackEndpoint: false,
    // An extension sees the strategy that the client's other settings, such as `maxAttempts`, resolved to.
    extensions: [
      {
        configure(client: Extensible) {
          if (client.retryStrategy) client.setRetryStrategy(withoutSleep(client.retryStrategy(), route));
        },
      },
    ],
  };
  return config;
}

/** The same settings as a client that is already built holds them. */
export function resolvedConfig(route: Route, retryStrategy: StrategyProvider): Record<string, unknown> {
  const provide = (value: unknown) => async () => value;
  return {
    region: provide(REGION),
    endpoint: provide(ENDPOINT),
    isCustomEndpoint: true,
    credentials: provide(credentials()),
    requestHandler: requestHandler(route),
    signer: provide(signer),
    cacheEndpoints: true,
    // A cached chain would hold on to the handler it was built with.
    cacheMiddleware: false,
    useFipsEndpoint: provide(false),
    useDualstackEndpoint: provide(false),
    retryStrategy: withoutSleep(retryStrategy, route),
  };
}
