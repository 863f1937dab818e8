# What every plot shares. Lengths are in SVG pixels; the PNG has twice as many.
data = name.'.dat'
panels = |panel_label|
series = |series_label|
ink = '#222222'
faint = '#666666'

# Okabe and Ito's colours, which colour-blind readers can tell apart.
array colours[8] = ['#0072B2', '#009E73', '#D55E00', '#555555', '#CC79A7', '#E69F00', '#56B4E9', '#000000']
array markers[8] = [7, 4, 9, 12, 11, 6, 5, 8]
colour(s) = colours[(series_colour[s] - 1) % 8 + 1]
marker(s) = markers[(series_shape[s] - 1) % 8 + 1]
dash(s) = (series_shape[s] - 1) % 5 + 1
larger(a, b) = a > b ? a : b

# These give commands, which run once `width` and `height` are set.
terminal(format) = format eq 'svg' \
    ? sprintf("set terminal svg size %d,%d dynamic noenhanced font 'sans,13' background 'white'", width, height) \
    : sprintf("set terminal pngcairo size %d,%d noenhanced font 'sans,13' fontscale 1.5 linewidth 2 pointscale 2 dashlength 0.5 background 'white'", 2 * width, 2 * height)
margins(left, top, across, down) = sprintf( \
    "set lmargin at screen %f; set rmargin at screen %f; set tmargin at screen %f; set bmargin at screen %f", \
    1.0 * left / width, 1.0 * (left + across) / width, 1 - 1.0 * top / height, 1 - 1.0 * (top + down) / height)
heading_line = "set label heading[i] at screen 0.5, 1 - (23.0 * i - 1) / height center font 'sans,17' textcolor rgb ink"
caption_line = "set label caption[i] at screen 0.5, (15.0 + 17 * (|caption| - i)) / height center font 'sans,11' textcolor rgb faint"

top = 21 + 23 * |heading|
caption_room = 20 + 17 * |caption|
text_width = 0
do for [i = 1:|heading|] { text_width = larger(text_width, 30 + 10 * strlen(heading[i])) }
do for [i = 1:|caption|] { text_width = larger(text_width, 30 + 6.2 * strlen(caption[i])) }

set border linecolor rgb faint
set tics nomirror out scale 0.5 textcolor rgb ink
set grid back linetype 1 linecolor rgb '#E4E4E4' linewidth 0.7
unset key
