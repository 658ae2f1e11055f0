package fsguard

import (
	"encoding/binary"
	"errors"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/patchkit/patchkit/edits"
)

const accessList, defaultList = "system.posix_acl_access", "system.posix_acl_default"

// oneMoreReader returns an access control list, as Linux stores it, that lets one more user read.
func oneMoreReader() string {
	const owner, namedUser, group, mask, others, noID = 0x01, 0x02, 0x04, 0x10, 0x20, 1<<32 - 1
	list := binary.LittleEndian.AppendUint32(nil, 2)
	for _, e := range [][3]uint32{{owner, 6, noID}, {namedUser, 4, 1234}, {group, 0, noID}, {mask, 4, noID}, {others, 0, noID}} {
		list = binary.LittleEndian.AppendUint32(list, e[0]|e[1]<<16)
		list = binary.LittleEndian.AppendUint32(list, e[2])
	}
	return string(list)
}

func (p place) setAttribute(name, attribute, value string) {
	err := unix.Setxattr(p.path(name), attribute, []byte(value), 0)
	if errors.Is(err, errors.ErrUnsupported) {
		p.Skip("this disk has no", attribute)
	}
	p.must(err)
}

func (p place) attribute(name, attribute string) string {
	buf := make([]byte, 256)
	n, err := unix.Getxattr(p.path(name), attribute, buf)
	if errors.Is(err, unix.ENODATA) {
		return ""
	}
	p.must(err)
	return string(buf[:n])
}

func TestAttributesStay(t *testing.T) {
	for _, dir := range []string{"", "../history"} { // a backup is the old file itself, or a copy
		p := onDisk(t, files{"f": "1"})
		p.setAttribute("f", "user.origin", "mine")
		p.setAttribute("f", accessList, oneMoreReader())
		want := func(name, content string) {
			t.Helper()
			equal(t, "the attributes", []string{p.attribute(name, "user.origin"), p.attribute(name, accessList), p.all()[name]},
				[]string{"mine", oneMoreReader(), withMode(0o640, content)})
		}
		r := p.open(Options{History: &History{Dir: dir}})
		p.commit(r, edit("f", "1", "2"))
		want("f", "2")
		p.commit(r, move("f", "2", "d/g", "3"))
		want("d/g", "3")
		p.refused(p.try(p.open(Options{Verify: []Step{fail}}), remove("d/g", "3")), edits.CheckFailed)
		want("d/g", "3")
		p.commit(r, remove("d/g", "3"))
		p.must(p.undo(r, ""))
		want("d/g", "3")
	}
}

func TestDefaultListIsOnlyForNewFiles(t *testing.T) {
	p := onDisk(t, files{"d/old": withMode(0o640, "1")})
	p.setAttribute("d", defaultList, oneMoreReader())
	p.commit(p.open(Options{}), edit("d/old", "1", "2"), create("d/new", "n"))
	equal(t, "the lists", []string{p.attribute("d/old", accessList), p.attribute("d/new", accessList)}, []string{"", oneMoreReader()})
}
