package jsonfile

import "strings"

// Parse reads a document. Its error is an *Error, about the first thing in the
// document that is not JSON.
func Parse(data []byte) (*Node, error) { return ParseUpTo(data, MaxBytes) }

// ParseUpTo is Parse with another limit on the size, in bytes.
func ParseUpTo(data []byte, limit int) (*Node, error) {
	if len(data) > limit {
		return nil, errorAt(firstPosition, "the file is too large: the limit is %d MiB", limit>>20)
	}
	return parse(data, MaxDepth)
}

func parse(data []byte, maxDepth int) (*Node, error) {
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	p := parser{scanner: scanner{rest: text, at: firstPosition}, maxDepth: maxDepth}
	root, err := p.value()
	if err == nil {
		err = p.skipBlank()
	}
	if err == nil && p.rest != "" {
		err = p.unexpected("there is more after the end of the file's one value: check the brackets before this")
	}
	if err != nil {
		return nil, err
	}
	return root, nil
}

type parser struct {
	scanner
	open     []*Node // the lists and objects not yet closed, innermost last
	maxDepth int
}

func (p *parser) value() (*Node, error) {
	switch err := p.skipToToken(); {
	case err != nil:
		return nil, err
	case p.sees("{"):
		return p.container(Object, "}", p.member)
	case p.sees("["):
		return p.container(List, "]", p.item)
	case p.sees(`"`):
		return p.textValue()
	}
	node, err := p.literal()
	if err != nil && len(p.open) == 0 {
		return nil, p.unexpected(notJSON)
	}
	return node, err
}

// textValue copies the text, so that one which is kept does not keep the whole document in memory.
func (p *parser) textValue() (*Node, error) {
	node, err := p.text()
	if err != nil {
		return nil, err
	}
	node.Text = strings.Clone(node.Text)
	return node, nil
}

// skipToToken is for places where the document cannot end.
func (p *parser) skipToToken() error {
	if err := p.skipBlank(); err != nil || p.rest != "" {
		return err
	}
	if len(p.open) == 0 {
		return errorAt(firstPosition, "the file is empty: it must contain at least {}")
	}
	innermost := p.open[len(p.open)-1]
	return errorAt(innermost.Position, "the file ends inside %s that starts here: a closing bracket is missing",
		innermost.Kind)
}

func (p *parser) container(kind Kind, closer string, element func(*Node) error) (*Node, error) {
	if len(p.open) == p.maxDepth {
		return nil, errorAt(p.at, "nested too deeply: the limit is %d levels", p.maxDepth)
	}
	node := &Node{Position: p.at, Kind: kind}
	p.open = append(p.open, node)
	p.advance(1)
	for {
		if err := p.skipToToken(); err != nil {
			return nil, err
		}
		if p.take(closer) {
			p.open = p.open[:len(p.open)-1]
			return node, nil
		}
		if err := element(node); err != nil {
			return nil, err
		}
		if err := p.separator(node, closer); err != nil {
			return nil, err
		}
	}
}

func (p *parser) separator(container *Node, closer string) error {
	end := p.at
	if err := p.skipToToken(); err != nil || p.take(",") || p.sees(closer) {
		return err
	}
	return p.missingSeparator(container, closer, end)
}

func (p *parser) item(list *Node) error {
	item, err := p.value()
	list.Items = append(list.Items, item)
	return err
}

func (p *parser) member(object *Node) error {
	if !p.sees(`"`) {
		return p.badKey(object)
	}
	key, err := p.text()
	if err != nil {
		return err
	}
	if err := p.skipToToken(); err != nil {
		return err
	}
	if !p.take(":") {
		return p.unexpected("a colon must follow the key")
	}
	value, err := p.value()
	object.Members = append(object.Members, Member{key, value})
	return err
}
