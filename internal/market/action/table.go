package action

// All returns every action that any agora can have. The caller must not change the table.
func All() Table { return all }

// Core returns the actions that every agora has. The caller must not change the table.
func Core() Table { return core }

var core = all.Enabled()

var all = Table{
	{
		Name: "QUERY", Fields: []Field{Quantity, Items, Tags}, Buyer: BuyerRequest.Query, Forms: Planner.QueryForms,
		PromptRank: 1,
		Prompt: `{"action": "QUERY", "targetAgent": "*", "topic": "<quantity> <item>"} gets offers from all sellers of ` +
			`the item. You may name one seller instead of "*". The directory, {directory}, only tells who sells what.`,
	},
	{
		Name: "NEGOTIATE", Fields: []Field{OfferID, Quantity, Total}, Buyer: BuyerRequest.Negotiate,
		Forms:      Planner.NegotiateForms,
		PromptRank: 3,
		Prompt: `{"action": "NEGOTIATE", "offerId": "<id>", "total": "<price>"} proposes a lower price, ` +
			`up to {rounds} times, unless the price is final.`,
	},
	{
		Name: "BUY", Fields: []Field{OfferID, OfferIDs, Quantity, Total}, Buyer: BuyerRequest.Buy, Forms: Planner.BuyForms,
		PromptRank: 2, Prompt: `{"action": "BUY", "offerId": "<id>"} pays for an open offer.`,
	},
	{
		Name: "WAIT", Fields: []Field{Until}, Buyer: BuyerRequest.Wait, Forms: Planner.WaitForms,
		PromptRank: 4,
		Prompt:     `{"action": "WAIT", "topic": "<date>"} sleeps until a restock. Offers expire meanwhile, so BUY first.`,
	},
	{
		Name: "REGISTER", Fields: []Field{Description, Tags, Catalog, Currency, LeadTime, MinTotal, Shipping},
		CheckSpelling: true, Seller: SellerRequest.Register,
	},
	{Name: "OFFER", Fields: []Field{Offers, Text, AvailableAt, Prices, Currency}, Seller: SellerRequest.Reply},
	{Name: "WITHDRAW", Fields: []Field{OfferID}, Required: []Field{OfferID}, Seller: SellerRequest.Withdraw},
	{Name: "ANSWER", Fields: []Field{Text, AvailableAt, Prices, Currency}, Seller: SellerRequest.Reply},
	{
		Name: "LEAVE", Buyer: BuyerRequest.Leave, Seller: SellerRequest.Leave, Forms: Planner.BareForm,
		PromptRank: 5, Prompt: `{"action": "LEAVE"} gives up all open goals.`,
	},
	{
		Name: "STATUS", Fields: []Field{After}, Inquirer: Inquiry.Status,
		SellerNeeds: []Feature{Escrow, Auctions}, Seller: SellerRequest.Status,
	},

	{
		Name: "BID", Needs: Auctions, Fields: []Field{AuctionID, Total}, Required: []Field{AuctionID, Total},
		Buyer: BuyerRequest.Bid, Forms: Planner.BidForms, PromptRank: 3,
		Prompt: `{"action": "BID", "auctionId": "<id>", "total": "<price>"} bids in an open auction. ` +
			`If the bid wins, the market buys for you.`,
	},
	{
		Name: "ASK", Needs: Auctions, Fields: []Field{AuctionID, Total}, Required: []Field{AuctionID, Total},
		Seller: SellerRequest.Ask,
	},
	// No model is taught these: code delivers and inspects for hosted agents.
	{
		Name: "DELIVER", Needs: Escrow, Fields: []Field{OrderID, Items, Text}, Required: []Field{OrderID},
		CheckSpelling: true, Seller: SellerRequest.Order,
	},
	{
		Name: "ACCEPT", Needs: Escrow, Fields: []Field{OrderID, Text}, Required: []Field{OrderID},
		Inquirer: Inquiry.Order,
	},
	{
		Name: "REJECT", Needs: Escrow, Fields: []Field{OrderID, Text}, Required: []Field{OrderID, Text},
		Inquirer: Inquiry.Order,
	},
	{
		Name: "CANCEL", Needs: Escrow, Fields: []Field{OrderID, Text}, Required: []Field{OrderID},
		Inquirer: Inquiry.Order, Seller: SellerRequest.Order,
	},
	{
		Name: "REFUND", Needs: Escrow, Fields: []Field{OrderID, Total, Text}, Required: []Field{OrderID},
		CheckSpelling: true, Seller: SellerRequest.Order,
	},
	{
		Name: "RATE", Needs: Escrow, Fields: []Field{OrderID, Stars, Text}, Required: []Field{OrderID, Stars},
		Inquirer: Inquiry.Order,
	},
}
