// A stand-in for a language model, on loopback. It checks plumbing, and says nothing of any real model.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/**
 * `reply(question, { body, request, response })` gets the last message, parsed. What it returns is the reply's content: a
 * string as it is, and anything else as JSON. If it returns nothing, it has taken the response over.
 */
export async function startChatServer(reply = () => ({})) {
  const http = createServer(async (request, response) => {
    const body = await json(request);
    const question = JSON.parse(body.messages.at(-1).content);
    server.questions.push(question);
    const answer = await server.reply(question, { body, request, response });
    if (answer === undefined) return;
    const message = { role: "assistant", content: typeof answer === "string" ? answer : JSON.stringify(answer) };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices: [{ message }], usage: { prompt_tokens: 100, completion_tokens: 10 } }));
  });
  await once(http.listen(0, "127.0.0.1").unref(), "listening");
  const server = {
    reply,
    questions: [],
    settings: { TAXOGRAFT_LLM_URL: `http://127.0.0.1:${http.address().port}/v1`, TAXOGRAFT_LLM_MODEL: "stand-in" },
    close() {
      http.closeAllConnections();
      http.close();
    },
  };
  return server;
}

/** A reply that chooses the option with this label, or guesses the first if that is not offered. */
export function choosing({ options }, relation, label, reason = "It is what the stand-in was told.") {
  const option = options.find((one) => one.label === label);
  return { reason, relation, option: (option ?? options[0]).id, sureness: option ? "high" : "low" };
}

/** A `reply` that answers with this status and body, a page or JSON, and lets the client try again at once. */
export function answering(status, body, headers = { "retry-after": "0" }) {
  const [type, text] = typeof body === "string" ? ["text/html", body] : ["application/json", JSON.stringify(body)];
  return (_, { response }) => void response.writeHead(status, { "content-type": type, ...headers }).end(text);
}

/** For a stand-in that knows a taxonomy. It says nothing where it is asked for a gloss. */
export function knowingParents(parentOf) {
  return (question) => (question.options ? choosing(question, "under", parentOf(question.subject)) : {});
}
