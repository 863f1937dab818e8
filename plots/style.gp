# What every plot shares. Lengths are in points, from the top left corner.
data = name.'.dat'
x(across) = across / (1.0 * width)
y(down) = 1 - down / (1.0 * height)
ink = '#1A1A1A'
faint = '#595959'
normal = sprintf('sans-serif,%g', font_size)
small = sprintf('sans-serif,%g', 0.85 * font_size)
bold = sprintf('sans-serif Bold,%g', font_size)
small_bold = sprintf('sans-serif Bold,%g', 0.85 * font_size)
large = sprintf('sans-serif Bold,%g', 1.15 * font_size)

# Each terminal has its own units. These scales give all three the same text, lines and markers.
whole(number) = int(number + 0.5)
svg = sprintf("svg size %d,%d fontscale %f linewidth %f dashlength 0.85", \
    whole(width / 0.75), whole(height / 0.75), 1 / 0.75, 1 / 0.75)
png = sprintf("pngcairo size %d,%d fontscale %f linewidth %f pointscale %f dashlength 2", \
    whole(width * pixels_per_pt), whole(height * pixels_per_pt), 0.75 * pixels_per_pt, \
    pixels_per_pt, pixels_per_pt)
pdf = sprintf("pdfcairo size %fin,%fin fontscale 0.75 linewidth 2 dashlength 2", \
    (whole(width) + 0.01) / 72, (whole(height) + 0.01) / 72)
terminal(format) = 'set terminal '.value(format)." noenhanced font normal background 'white'"
marker_size(format) = font_size * (format eq 'svg' ? 0.08 : 0.075)

frame(left, top, across, down) = sprintf( \
    "set lmargin at screen %f; set rmargin at screen %f; set tmargin at screen %f; set bmargin at screen %f", \
    x(left), x(left + across), y(top), y(top + down))
# gnuplot fills the wrong area where a bar leaves the frame.
inside(value) = value < low ? low : value > high ? high : value
next_panel = "unset label; unset arrow; unset object"

set dashtype 2 (7, 4)
set dashtype 3 (2, 3)
set dashtype 4 (8, 3, 2, 3)
set dashtype 5 (14, 4)
set border 3 linecolor rgb faint linewidth 0.6
set tics nomirror out scale 0.4 font small textcolor rgb ink
set grid back linetype 1 linecolor rgb '#E2E2E2' linewidth 0.4
set clip two
set errorbars 0.6
set pointintervalbox 0
unset key
