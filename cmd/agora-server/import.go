package main

type importCommand struct {
	Catalog      importCatalogCommand      `cmd:"" help:"Import a seller's catalog from a price list."`
	Conversation importConversationCommand `cmd:"" help:"Import a conversation file, so that it can be continued."`
	Magentic     importMagenticCommand     `cmd:"" help:"Turn a Magentic Marketplace data set into an agora."`
}
