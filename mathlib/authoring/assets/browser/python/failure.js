/** Why a call to Python gave no result. The message is for the reader. */
export class Failure extends Error {
  /**
   * @param {"python" | "download" | "stopped" | "timeout"} kind
   * @param {{message: string, line?: number, detail?: string, printed?: string}} facts
   */
  constructor(kind, { message, line, detail, printed }) {
    super(message);
    this.kind = kind;
    this.line = Number.isInteger(line) ? line : undefined;
    this.detail = String(detail ?? "");
    this.printed = String(printed ?? "");
  }
}
