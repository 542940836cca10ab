// The peer's side of BenchmarkSteps: threads that each ask a model five times, with every step on disk.
// usage: node loop.js MODEL_URL THREADS DATABASE.
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { ChatOpenAI } from "@langchain/openai";

const [baseURL, threads, database] = process.argv.slice(2);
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

await Promise.all(
  Array.from({ length: Number(threads) }, (_, thread) =>
    graph.invoke({ replies: [] }, { configurable: { thread_id: String(thread) }, durability: "sync" }),
  ),
);
