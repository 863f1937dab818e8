# What every plot shares. Lengths are in points, from the top left corner.
data = name.'.dat'
x(across) = across / (1.0 * width)
y(down) = 1 - down / (1.0 * height)
ink = '#1A1A1A'
faint = '#595959'
normal = sprintf('sans-serif,%g', font_size)
small = sprintf('sans-serif,%g', 0.85 * font_size)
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
marker_size(format) = font_size * (format eq 'svg' ? 0.08 : 0.075)

# gnuplot counts margins in characters of the terminal's font. Cairo measures a digit for that. SVG
# assumes a narrower one, so it gets a larger font, in which nothing is written.
widening(format) = format eq 'svg' ? 1.21 : 1.0
line_height(format) = 0.85 * (format eq 'svg' ? 1.125 : 1.167)
terminal(format) = sprintf("set terminal %s noenhanced font 'sans-serif,%g' background 'white'", \
    value(format), 0.85 * font_size * widening(format))

tile(left, across, top, bottom) = sprintf( \
    "set origin %f, 0; set size %f, 1; set tmargin at screen %f; set bmargin at screen %f", \
    x(left), x(across), y(top), y(bottom))
key_style(longest) = sprintf(" horizontal Left reverse samplen 3.5 font small width %f spacing %f", \
    (longest + 4) * (widening(format) - 1) - 1, 1.15 / line_height(format))
bare = "unset border; unset tics; unset grid"
only_key(top, columns, longest) = bare."; set xrange [0:1]; set yrange [0:1]; " \
    ."set margins screen -0.5, screen 1.5, screen 0, screen 1; " \
    .sprintf("set key at screen 0.5, %f center top maxcols %d", y(top), columns).key_style(longest)
tick_style = " autofreq nomirror out scale 0.4 font small textcolor rgb ink; "
new_panel = "unset label; unset arrow; unset key; unset logscale; unset ylabel; unset y2tics; " \
    ."set lmargin; set rmargin; set border 3 linecolor rgb faint linewidth 0.6; " \
    ."set xtics norotate offset 0, 0.25".tick_style."set ytics offset 0.5, 0".tick_style \
    ."set grid xtics ytics back linetype 1 linecolor rgb '#E2E2E2' linewidth 0.4"

# gnuplot fills the wrong area where a bar leaves the frame.
inside(value) = value < low ? low : value > high ? high : value

set dashtype 2 (7, 4)
set dashtype 3 (2, 3)
set dashtype 4 (8, 3, 2, 3)
set dashtype 5 (14, 4)
set style textbox opaque noborder margins 0.3, 0.1
set clip two
set errorbars 0.6
set pointintervalbox 0
