package agora

import "time"

// ApprovalStatus says what has become of a held purchase.
type ApprovalStatus string

// The statuses. Only a pending approval can change, and only once.
const (
	Pending  ApprovalStatus = "pending"
	Approved ApprovalStatus = "approved"
	Refused  ApprovalStatus = "refused"
	Expired  ApprovalStatus = "expired"
	// Void is for a purchase whose mission ended or was cleared first.
	Void ApprovalStatus = "void"
)

// Approval is a purchase that waits for a person. Its money and stock are
// reserved while it is pending.
type Approval struct {
	ID      string         `json:"id"`
	Status  ApprovalStatus `json:"status"`
	Buyer   string         `json:"buyer"`
	Seller  string         `json:"seller"`
	OfferID string         `json:"offerId"`
	Items   []Item         `json:"items"`
	Total   Money          `json:"total"`
	// Reason is the buyer's condition that asked for the approval.
	Reason string `json:"reason"`
	// Expires is in real time.
	Expires time.Time `json:"expires"`
	// ReceiptID is set once it is approved.
	ReceiptID string `json:"receiptId,omitempty"`
	// Offers are set for a BUY with offerIds, and ReceiptIDs once that is approved. Seller, Items and Total
	// then cover the whole basket, and OfferID and ReceiptID name its first offer and receipt.
	Offers     []Offer  `json:"offers,omitempty"`
	ReceiptIDs []string `json:"receiptIds,omitempty"`
	// Owner is the one that the buyer had when it asked.
	Owner string `json:"owner,omitempty"`
	// DecidedBy, DecidedAt, which is real time, and Comment are set when a person approves or refuses.
	DecidedBy string    `json:"decidedBy,omitempty"`
	DecidedAt time.Time `json:"decidedAt,omitzero"`
	Comment   string    `json:"comment,omitempty"`
}
