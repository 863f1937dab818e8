# Speedup against size: a panel for each set of parameter values, and the key underneath.
columns = panels == 4 ? 2 : panels > 3 ? 3 : panels
rows = (panels + columns - 1) / columns
left = 92; gap = 24
key_width = 0
do for [s = 1:series] { key_width = larger(key_width, 70 + int(7.2 * strlen(series_label[s]))) }
width = columns == 1 ? 720 : 150 + 400 * columns - 100 * (columns > 2)
width = int(larger(larger(width, text_width), left + gap + modes * key_width))
across = (width - left - gap * columns) / columns
down = rows == 1 ? 360 : 280
title_room = panel_label[1] eq '' ? 4 : 24
row_height = title_room + down + 58

# With several modes, a row of the key is a variant.
key_columns = modes > 1 ? modes : (width - left - gap) / key_width
if (key_columns > series) { key_columns = series }
key_rows = (series + key_columns - 1) / key_columns
key_left = left + (width - left - gap - key_columns * key_width) / 2
key_x(s) = 1.0 * (key_left + (s - 1) % key_columns * key_width) / width
key_y(s) = 1 - (top + rows * row_height + 12.0 + 20 * ((s - 1) / key_columns)) / height
height = top + rows * row_height + 20 * key_rows + caption_room

set xrange [x_low:x_high]
set yrange [y_low:y_high]
set xlabel 'size' textcolor rgb ink

do for [format in 'svg png'] {
    eval terminal(format)
    set output name.'.'.format
    set multiplot
    do for [i = 1:|heading|] { eval heading_line }
    do for [i = 1:|caption|] { eval caption_line }
    do for [s = 1:series] {
        set arrow from screen key_x(s), key_y(s) to screen key_x(s) + 40.0 / width, key_y(s) nohead \
            linecolor rgb colour(s) linewidth 1.8 dashtype dash(s)
        set label '' at screen key_x(s) + 20.0 / width, key_y(s) point pointtype marker(s) pointsize 0.7 \
            linecolor rgb colour(s)
        set label series_label[s] at screen key_x(s) + 48.0 / width, key_y(s) textcolor rgb ink
    }
    do for [p = 1:panels] {
        x = left + (p - 1) % columns * (across + gap)
        y = top + (p - 1) / columns * row_height + title_room
        eval margins(x, y, across, down)
        set label panel_label[p] at graph 0.5, 1 + 13.0 / down center textcolor rgb ink
        if ((p - 1) % columns == 0) {
            set ytics textcolor rgb ink
            set label speedup_label at screen 18.0 / width, graph 0.5 center rotate textcolor rgb ink
        } else {
            set ytics textcolor rgb '#FFFFFFFF'
        }
        set arrow from graph 0, first 1 to graph 1, first 1 nohead linecolor rgb ink linewidth 1.2
        plot for [c = first_curve[p]:first_curve[p + 1] - 1] data index c - 1 using 1:3:4 \
                 with filledcurves fillcolor rgb colour(curve_series[c]) fillstyle transparent solid 0.18 noborder, \
             for [c = first_curve[p]:first_curve[p + 1] - 1] data index c - 1 using 1:2 \
                 with linespoints linecolor rgb colour(curve_series[c]) linewidth 1.8 \
                 dashtype dash(curve_series[c]) pointtype marker(curve_series[c]) pointsize 0.7
        unset label
        unset arrow
    }
    unset multiplot
    unset output
}
