// The peer's side of BenchmarkSteps: threads that each ask a model five times, and store every step.
// usage: node loop.js MODEL_URL THREADS AT_ONCE DATABASE.
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { ChatOpenAI } from "@langchain/openai";

const [baseURL, threads, atOnce, database] = process.argv.slice(2);
const steps = 5;
const prompt = "Buy figs from the seller who asks the least for them. ".repeat(38);

const model = new ChatOpenAI({ model: "m", apiKey: "none", configuration: { baseURL } });
const State = Annotation.Root({
  replies: Annotation({ reducer: (earlier, more) => earlier.concat(more), default: () => [] }),
});
const graph = new StateGraph(State)
  .addNode("evaluate", async () => ({ replies: [(await model.invoke(prompt)).content] }))
  .addEdge(START, "evaluate")
  .addConditionalEdges("evaluate", (state) => (state.replies.length < steps ? "evaluate" : END))
  .compile({ checkpointer: SqliteSaver.fromConnString(database) });

let begun = 0;
async function runThreads() {
  while (begun < Number(threads)) {
    await graph.invoke({ replies: [] }, { configurable: { thread_id: String(begun++) }, durability: "sync" });
  }
}
await Promise.all(Array.from({ length: Number(atOnce) }, runThreads));
