package site

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

func TestABinaryWithoutThePageSaysHowToGetIt(t *testing.T) {
	files := fstest.MapFS{"files/.keep": {}}
	if _, err := pageIn(files); err == nil || !strings.Contains(err.Error(), "make install") {
		t.Errorf("got %v", err)
	}
	files["files/index.html"] = &fstest.MapFile{}
	page, err := pageIn(files)
	if err == nil {
		_, err = fs.Stat(page, "index.html")
	}
	if err != nil {
		t.Error(err)
	}
}
