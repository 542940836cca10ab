package reading

import (
	"slices"

	"github.com/agora/agora/internal/prose"
)

// These are the reader's word lists, in lower case and without accents. The grammar is English: words of other
// languages are listed only so that what they say is noticed. Prefer a question to a longer list.

const foreignDue = "avant bis entro hasta spatestens"

// These words change what is wanted, so the reader must notice them.
var (
	orWords  = prose.Set("or oder ou o oppure lub veya eller или η 或 か")
	andWords = prose.Set("and also plus und sowie et y e en и και 和 と")
	// fallbacks put alternatives in an order, which goals cannot say.
	fallbacks = prose.Set("alternatively else failing instead otherwise preferably unless sinon sonst")
	negations = prose.Set(`allergic avoid cannot dislike except excluding hate neither never no non nor not omit skip
		without kein keine keinen nicht ohne ausser pas sans sauf sin senza sem niet geen zonder не без δεν χωρις 不 别
		無 无`)
	// narrowings rule something out of a thing that is wanted, and not the thing itself.
	narrowings  = prose.Set("non without ohne sans sin senza sem zonder без χωρις")
	conditions  = prose.Set("falls if si wenn when")
	possessions = prose.Set("already my our own")
	additions   = prose.Set("additional additionally also another extra more plus second too")
	// crates hold several units, so that a count of them is no count of the goods.
	crates      = prose.Set("case cases crate crates pallet pallets")
	hanNumerals = prose.Set("二 两 兩 三 四 五 六 七 八 九 十 百 千 几")
	// lowerBounds are those that the grammar of budgets, which is English, does not know.
	lowerBounds     = prose.Set("almeno menos mindestens minstens moins wenigstens worth")
	beforePrice     = prose.Set("at below budget for max most of pay size spend than to under")
	dueWords        = prose.Set("before by deadline every till until within " + foreignDue)
	foreignDueWords = prose.Set(foreignDue)
	// shifts make a date another one, or no last one.
	shifts     = prose.Set("after before following from last next starting")
	sellerCues = prose.Set("at bei chez from von")
)

// These words join goods to their count, their price or their seller.
var (
	articles    = prose.Set("a an ein eine einen un une una uno um uma een")
	ofWords     = prose.Set("of de di")
	forWords    = prose.Set("for on fur pour para per")
	countLabels = prose.Set("amount count qty quantity x")
	eachWords   = prose.Set("each")
	totalWords  = prose.Set(`all altogether budget everything overall together total
		insgesamt zusammen tout todo totale`)
	buyWords      = prose.Set("add bring buy fetch get grab need order purchase restock some want")
	afterNegation = prose.Set("de mind than")
	oneWords      = prose.Set("one same single")
	sourceWords   = prose.Set("delivery order place receipt seller shop stall store supplier vendor")
	relatives     = prose.Set("that where which who whose")
	modals        = prose.Set("has must needs offers should")
	searchWords   = prose.Set(`find finding hire identify identifying locate locating look looking recommend search
		searching seek seeking`)
	// supplyVerbs have only a seller as their subject. "Has" is none, since goods have things too.
	supplyVerbs = prose.Set("do does handle offer offers perform performs provide provides sell sells serve serves supply")
	supplying   = prose.Set("offering providing selling serving stocking")
)

// These words ask for nothing. One that is missing costs a needless question.
var (
	// links are the small words that prose.IsFiller leaves out.
	links = prose.Set(`and as be been being both but either if m must or re should so them these they those up ve`)
	// harmless may describe goods without making them other goods.
	harmless         = prose.Set("another cheap cheapest extra fresh good just more new nice only single")
	harmlessAfterNot = prose.Set("care forget hesitate later matter only")
	unspecified      = prose.Set("additional further particular specific")
	wholeList        = prose.Set("all following the these")
	people           = prose.Set("adults children guests kids people persons")
	hurryWords       = prose.Set("asap convenience immediately now possible promptly quickly soon")
	sellers          = prose.Set(`business company seller sellers shop shops store stores supplier suppliers vendor
		vendors`)
	// afterGoods may follow a name without being part of it.
	afterGoods = prose.Set(`above after again altogether around because below cheers first less max maximum near
		next once over overall since size somewhere thank thanks then today together tomorrow tonight too under whenever
		while`)
	// lightWords say that a seller has a quality, and not which.
	lightWords = prose.Set(`accept accepting accepts accommodate accommodates accommodating allow allows employ employs
		feature features having include includes including its offered option options provided providing
		support supports take takes taking use uses using
		conditions criteria meet meeting meets needs requirement requirements suitable`)
	// shoppingWords speak of the shopping itself, and of no goods or quality.
	shoppingWords = prose.Set(`am appropriate arrange complete confirm confirmed don doesn exists finalize found hurry
		identified inform intend isn job let ll make match matching notify particular pay payment perform place
		possible preference preferences problem proceed qualified required restrictions rush schedule scheduling serve
		serves service services specific specified such t wait work worries`)
)

func isSmall(word string) bool { return prose.IsFiller(word) || links[word] || buyWords[word] }

// isContent reports whether a word may say something about goods.
func isContent(w word) bool {
	return w.Text != "" && !isSmall(w.Text) && !articles[w.Text] && !orWords[w.Text] && !andWords[w.Text]
}

// isSpecific reports whether a word may say which goods are wanted, or from whom.
func isSpecific(w word) bool {
	general := []map[string]bool{shoppingWords, lightWords, sellers, searchWords, harmless, negations}
	return isContent(w) && !slices.ContainsFunc(general, func(set map[string]bool) bool { return set[w.Text] })
}

func isPiece(word string) bool {
	return prose.IsContainer(word) || prose.IsCounter(word) || word == "x"
}
