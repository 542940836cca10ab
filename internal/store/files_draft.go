package store

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// draft is a revision of a conversation's file on its way into place. It is written to a temporary file
// within a snapshot, since it may be too large for memory, and renamed after the snapshot has ended.
type draft struct {
	files        *Files
	conversation *engine.Conversation
	path         string
	// temporary is empty if the file has this content already.
	temporary string
	size      int64
	err       error
}

func (f *Files) draft(books *Books, c *engine.Conversation, alone bool) *draft {
	d := &draft{files: f, conversation: c, path: f.Path(c.Agent)}
	if _, own := f.untouched(c.Agent); !own {
		// A crash within swapIn leaves the earlier revision there.
		_ = os.Remove(f.temporary(d.path, alone))
		if d.isInPlace(books) {
			return d
		}
	}
	d.temporary = f.temporary(d.path, alone)
	d.size, d.err = writeFile(d.temporary, func(w io.Writer) error { return books.Entries.Render(w, c) })
	return d
}

func (d *draft) isInPlace(books *Books) bool {
	info, err := os.Stat(d.path)
	if err != nil {
		return false
	}
	d.size = info.Size()
	return books.Entries.Compare(d.path, d.conversation).Equal
}

// discard is for a draft, if any, that is not to be installed.
func (d *draft) discard() {
	if d != nil && d.temporary != "" {
		_ = os.Remove(d.temporary)
	}
}

// install puts the draft in the place of the conversation's file.
func (d *draft) install() error {
	if err := d.rename(); err != nil {
		d.discard()
		return err
	}
	c := d.conversation
	info, err := os.Stat(d.path)
	// Another server in this folder may have put its own in place by now.
	if err == nil && info.Size() == d.size {
		d.files.written.Store(agora.ID(c.Agent), stamp{c.Mission, c.Revision, info.Size(), info.ModTime()})
	}
	return err
}

func (d *draft) rename() error {
	if d.err != nil || d.temporary == "" {
		return d.err
	}
	if _, own := d.files.untouched(d.conversation.Agent); own {
		return swapIn(d.temporary, d.path)
	}
	// Another server in this folder may have written the same revision since the snapshot.
	if _, err := os.Stat(d.path); !errors.Is(err, fs.ErrNotExist) && !sameContent(d.temporary, d.path) {
		if err := d.files.makeWay(d.conversation); err != nil {
			return err
		}
	}
	return os.Rename(d.temporary, d.path)
}
