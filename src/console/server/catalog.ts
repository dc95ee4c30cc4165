import { getFileReport, getInfo } from "./api.js";
import type { FileReport, InfoReply, MapInfo } from "./messages.js";

/** What the server serves and what it has refused, as last heard. */
export class Catalog {
  report: FileReport = {};
  #info: InfoReply = {};

  get maps(): readonly MapInfo[] {
    return this.#info.maps ?? [];
  }

  find(name: string): MapInfo | undefined {
    return this.maps.find((info) => info.name === name);
  }

  limit(name: string): number {
    return Number(this.#info.limits?.find((each) => each.name === name)?.value ?? Infinity);
  }

  async refresh(): Promise<void> {
    this.#info = await getInfo();
  }

  /** Refreshes if a file has changed, and says whether one had. */
  async poll(): Promise<boolean> {
    const report = await getFileReport();
    if (report.stamp === this.report.stamp) return false;
    await this.refresh();
    this.report = report;
    return true;
  }
}
