// The little that a test needs of a browser, so that it can be written once for all three.

export interface Point {
  x: number;
  y: number;
}

/** One tab, in a new profile that has no background networking. */
export interface Tab {
  goTo(url: string): Promise<unknown>;
  reload(): Promise<unknown>;
  /** Gives the value of an expression, or of its promise. */
  evaluate(expression: string): Promise<unknown>;
  tap(point: Point): Promise<unknown>;
  type(text: string): Promise<unknown>;
  /** Ends the browser too, if it was started for this tab. */
  close(): Promise<unknown>;
}

export const SCREEN = { width: 390, height: 844 };
