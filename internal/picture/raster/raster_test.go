package raster_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"runtime"
	"testing"

	"topolens/internal/picture/geometry"
	"topolens/internal/picture/raster"
	"topolens/render"
)

var (
	pt    = geometry.Pt
	paper = render.Colour{"#ffffff", "#12161f"}
)

// picture is a painted scene. Unless it is huge, a unit of the scene is two pixels.
type picture struct {
	image.Image
	t     *testing.T
	theme render.Theme
}

func paint(t *testing.T, scene render.Scene, theme render.Theme) picture {
	t.Helper()
	if scene.Size == (geometry.Size{}) {
		scene.Size = geometry.Size{W: 600, H: 200}
	}
	data, err := raster.PNG(&scene, theme)
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return picture{decoded, t, theme}
}

func (p picture) colour(x, y int) string {
	r, g, b, _ := p.At(x, y).RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

func (p picture) expect(what string, x, y int, want render.Colour) {
	p.t.Helper()
	if got := p.colour(x, y); got != want[p.theme] {
		p.t.Fatalf("%s: pixel %d,%d is %s, want %s", what, x, y, got, want[p.theme])
	}
}

// inked returns the bounds of the pixels in an area that differ from the background.
func (p picture) inked(area image.Rectangle) (bounds image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if p.colour(x, y) != paper[p.theme] {
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return bounds
}

func line(style render.Style, from geometry.Point, through ...geometry.Point) render.Scene {
	path := geometry.Path{}.MoveTo(from)
	for _, to := range through {
		path = path.LineTo(to)
	}
	return render.Scene{Lines: []render.Line{{Link: render.Link{Style: style}, Path: path}}}
}

func box(style render.Style, r geometry.Rect, radius float64) []render.Element {
	return []render.Element{{Shapes: []render.Shape{{Style: style, Rect: r, Radius: radius}}}}
}

func TestShapeIsFilledAndStrokedInEachTheme(t *testing.T) {
	look := render.Source.Paint() // its stroke is two pixels wide
	for _, theme := range []render.Theme{render.Light, render.Dark} {
		p := paint(t, render.Scene{Parts: box(render.Source, geometry.R(20, 20, 500, 100), 10)}, theme)
		for y := 60; y < 220; y++ {
			for x, want := range map[int]render.Colour{
				38: paper, 39: look.Stroke, 40: look.Stroke, 41: look.Fill, 500: look.Fill,
				1038: look.Fill, 1040: look.Stroke, 1041: paper,
			} {
				p.expect("across the shape", x, y, want)
			}
		}
		p.expect("top", 500, 39, look.Stroke)
		p.expect("bottom", 500, 240, look.Stroke)
		p.expect("rounded corner", 41, 41, paper)
		if !p.Image.(interface{ Opaque() bool }).Opaque() {
			t.Error("the background leaves pixels uncovered")
		}
	}
}

func TestHalfCoveredPixelIsHalfway(t *testing.T) {
	// The stroke covers the rows from 98.5 to 102.5. Halfway from #ffffff to #22906a is #90c7b4, give or take one.
	r, g, b, _ := paint(t, line(render.Added, pt(20, 50.25), pt(100, 50.25)), render.Light).At(100, 98).RGBA()
	for i, got := range []uint32{r >> 8, g >> 8, b >> 8} {
		if want := []uint32{0x90, 0xc7, 0xb4}[i]; got < want-1 || got > want+1 {
			t.Errorf("channel %d is %#x, want %#x", i, got, want)
		}
	}
}

func TestCapsAndJoinsAreRound(t *testing.T) {
	stroke := render.Added.Paint().Stroke // reaches two pixels to each side
	p := paint(t, line(render.Added, pt(20, 20), pt(100, 20), pt(100, 80)), render.Light)
	for what, at := range map[string]struct{ inner, corner image.Point }{
		"first cap": {image.Pt(39, 39), image.Pt(38, 38)},
		"join":      {image.Pt(200, 39), image.Pt(201, 38)},
		"last cap":  {image.Pt(200, 160), image.Pt(201, 161)},
	} {
		p.expect(what, at.inner.X, at.inner.Y, stroke)
		// A square or a mitre would cover the corner pixel, and a butt or a bevel would miss it.
		if got := p.colour(at.corner.X, at.corner.Y); got == stroke[render.Light] || got == paper[render.Light] {
			t.Errorf("%s: its corner is %s, want it partly covered", what, got)
		}
	}
	p.expect("the way back to the start", 120, 100, paper)
}

func TestDashesAreFourOnAndFourOffAndRunOnRoundCorners(t *testing.T) {
	stroke := render.Removed.Paint().Stroke
	p := paint(t, line(render.Removed, pt(20, 20), pt(104, 20), pt(104, 104)), render.Light)
	// The caps cover two pixels at each end of a gap of eight. The corner is at the start of a gap.
	for along := 0; along < 160; along += 16 {
		for i := -1; i <= 8; i++ {
			p.expect("dash", 40+along+i, 40, stroke)
			p.expect("dash past the corner", 208, 48+along+i, stroke)
		}
		for i := 10; i < 14; i++ {
			p.expect("gap", 40+along+i, 40, paper)
			p.expect("gap past the corner", 208, 32+along+i, paper)
		}
	}
}

func TestLongDiagonalHasNoBreaksOrSmears(t *testing.T) {
	for _, run := range []int{1, 16} { // pixels across for each one down
		scene := line(render.Added, pt(10, 10), pt(float64(10+150*run), 160))
		scene.Size = geometry.Size{W: 2500, H: 170}
		p := paint(t, scene, render.Light)
		for y := 20; y < 320; y++ {
			x := 20 + (y-20)*run
			p.expect("on the line", x, y, render.Added.Paint().Stroke)
			ink := p.inked(image.Rect(0, y, 5000, y+1))
			near := image.Rect(x-4*run, y, x+4*run+1, y+1)
			if !ink.In(near) {
				t.Fatalf("ink at %v, want it within %v", ink, near)
			}
		}
	}
}

func TestCurveFollowsItsControlPoints(t *testing.T) {
	arch := geometry.Path{}.MoveTo(pt(20, 100)).CurveTo(pt(20, 20), pt(180, 20), pt(180, 100))
	p := paint(t, render.Scene{Lines: []render.Line{{Link: render.Link{Style: render.Added}, Path: arch}}}, render.Light)
	p.expect("three quarters of the way to the control points", 200, 80, render.Added.Paint().Stroke)
	p.expect("under the arch", 200, 150, paper)
}

func TestLinesLieBetweenBoxesAndParts(t *testing.T) {
	scene := line(render.Added, pt(10, 50), pt(300, 50))
	scene.Boxes = box(render.Frame, geometry.R(20, 20, 200, 100), 0)
	scene.Parts = box(render.Store, geometry.R(100, 30, 50, 50), 0)
	p := paint(t, scene, render.Light)
	p.expect("line over box", 100, 100, render.Added.Paint().Stroke)
	p.expect("part over line", 250, 100, render.Store.Paint().Fill)
}

func TestShapeIsCutAtTheSidesOfThePicture(t *testing.T) {
	p := paint(t, render.Scene{Parts: box(render.Store, geometry.R(-50, -50, 700, 100), 6)}, render.Light)
	p.expect("top left", 0, 0, render.Store.Paint().Fill)
	p.expect("right", 1199, 90, render.Store.Paint().Fill)
	p.expect("below", 0, 110, paper)
}

func TestTextIsCentredOnItsBaseline(t *testing.T) {
	text := render.Text{At: pt(300, 100), Style: render.SmallStyle, Text: "HHHHH", Small: "HHHHH"}
	for _, theme := range []render.Theme{render.Light, render.Dark} {
		p := paint(t, render.Scene{Parts: []render.Element{{Texts: []render.Text{text}}}}, theme)
		// Ten capitals of 20 pixels are 120 wide and about 14 high.
		ink := p.inked(p.Bounds())
		least := image.Rect(543, 187, 657, 200)
		most := image.Rect(538, 184, 662, 200)
		if !least.In(ink) || !ink.In(most) {
			t.Fatalf("ink at %v, want it between %v and %v", ink, least, most)
		}
		solid := false
		for x := ink.Min.X; x < ink.Max.X; x++ {
			solid = solid || p.colour(x, 196) == text.Style.Paint().Fill[theme]
		}
		if !solid {
			t.Errorf("theme %d: no stem has the colour of the text", theme)
		}
	}
}

func TestLetterThatTheFontLacksLeavesAMark(t *testing.T) {
	text := render.Text{At: pt(300, 100), Style: render.SmallStyle, Text: "注文"}
	if p := paint(t, render.Scene{Parts: []render.Element{{Texts: []render.Text{text}}}}, render.Light); p.inked(p.Bounds()).Empty() {
		t.Error("the text has vanished")
	}
}

func TestWideSceneIsScaledDown(t *testing.T) {
	scene := render.Scene{Size: geometry.Size{W: 4 * 16384, H: 200}, Parts: box(render.Store, geometry.R(64000, 40, 400, 80), 0)}
	p := paint(t, scene, render.Light)
	if width := p.Bounds().Dx(); width != 16384 {
		t.Errorf("%d pixels wide, want 16384", width)
	}
	p.expect("the shape at a quarter of its size", 16050, 20, render.Store.Paint().Fill)
}

func TestLongLineNeedsNoBufferOfItsBounds(t *testing.T) {
	scene := line(render.Flow, pt(0, 0), pt(1000, 1000))
	scene.Size = geometry.Size{W: 1000, H: 1000}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if _, err := raster.PNG(&scene, render.Light); err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	const pixels = 4 * 2000 * 2000 // in bytes; a rasteriser of that size would double it
	if used := after.TotalAlloc - before.TotalAlloc; used > pixels*3/2 {
		t.Errorf("allocated %d bytes for a picture of %d", used, pixels)
	}
}
