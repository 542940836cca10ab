package agora

import "github.com/agora/agora/internal/prose"

var irregularPlurals = prose.IrregularPlurals

func isUnspaced(word string) bool { return prose.StartsUnspaced(word) }
