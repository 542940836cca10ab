// Package llm asks a language model for one reply. It reaches OpenAI and compatible servers, Anthropic, Ollama and
// Gemini through langchaingo, whose types stay inside.
//
// [Evaluation] makes a single call. A [Model] is for many: it shares connections, caps the calls in flight and
// remembers which parameters its server refused. Both retry where that helps, and keep keys and other secrets out of
// every result and error. Making sense of a reply's text is left to the caller.
package llm
