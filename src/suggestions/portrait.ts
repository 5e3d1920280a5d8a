import type { Portrayer } from "../graph/history/portraits.js";
import { handlerOf, type Proposal } from "./kinds/registry.js";

/** A suggestion, as the history shows it. */
export const suggestionPortrayer: Portrayer<{ proposal: Proposal; status: string; reason: string | null }> = {
  references({ proposal }) {
    // The first field that holds a concept is the one whose label `words` takes.
    const { idFields } = handlerOf(proposal);
    const field = Object.keys(idFields).find((name) => idFields[name] === "concepts");
    return field ? [["concepts", (proposal as Record<string, unknown>)[field] as number | undefined]] : [];
  },
  portray({ proposal, status, reason }, [conceptLabel]) {
    const handler = handlerOf(proposal);
    const { subject, suggestion } = handler.words(proposal, conceptLabel);
    const kind = proposal.kind.toLowerCase();
    return {
      // Whoever reads this history may have no right to the other graph.
      title: `${subject} (${suggestion && !handler.otherGraph ? `${kind}: ${suggestion}` : kind})`,
      facts: [
        { name: "status", value: status.toLowerCase() },
        { name: "reason", value: reason },
      ],
    };
  },
};
