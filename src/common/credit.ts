/** Whom the history credits with a write. */
export interface Credit {
  /** The name that the client gave. */
  actor: string | null;
  /** The name of the API key that it used. */
  apiKey: string | null;
}

export function creditOf({ actor, apiKey }: Credit): Credit {
  return { actor, apiKey };
}
