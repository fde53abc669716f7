package raster

import (
	"image"
	"image/color"
)

// blend paints an opaque colour over the picture through a mask.
// Unlike draw.DrawMask, it does no arithmetic on fully covered pixels, and nearly all pixels are fully covered.
func blend(picture *image.RGBA, bounds image.Rectangle, mask *image.Alpha, colour color.RGBA) {
	solid := [4]uint8{colour.R, colour.G, colour.B, colour.A}
	for y := range bounds.Dy() {
		row := picture.Pix[picture.PixOffset(bounds.Min.X, bounds.Min.Y+y):]
		for x, cover := range mask.Pix[y*mask.Stride:][:bounds.Dx()] {
			switch pixel := (*[4]uint8)(row[4*x:]); cover {
			case 0:
			case 0xff:
				*pixel = solid
			default:
				for i, under := range pixel {
					pixel[i] = uint8((uint(solid[i])*uint(cover) + uint(under)*uint(0xff-cover) + 0x7f) / 0xff)
				}
			}
		}
	}
}
