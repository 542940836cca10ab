package main

type importCommand struct {
	Catalog      importCatalogCommand      `cmd:"" help:"Make a price list (CSV, TSV, XLSX or a Shopify export) the catalog of a seller."`
	Conversation importConversationCommand `cmd:"" help:"Take in a conversation file, to be continued with its spending counted."`
	Magentic     importMagenticCommand     `cmd:"" help:"Turn a Magentic Marketplace data set into an agora."`
}
