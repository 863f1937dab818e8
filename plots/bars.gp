# Speedups at one size: a panel for each set of parameter values, with bars that start at 1.
left = 0
do for [s = 1:series] { left = larger(left, 30 + int(7.2 * strlen(series_label[s]))) }
right = 150; bar_room = 26
width = int(larger(left + 440 + right, text_width))
title_room = panel_label[1] eq '' ? 4 : 24
bars_before(p) = first_curve[p] - 1
panel_top(p) = top + (p - 1) * (title_room + 34) + bar_room * bars_before(p)
height = panel_top(panels + 1) + 18 + caption_room

set xrange [x_low:x_high]
set grid noytics
set ytics scale 0

do for [format in 'svg png'] {
    eval terminal(format)
    set output name.'.'.format
    set multiplot
    do for [i = 1:|heading|] { eval heading_line }
    do for [i = 1:|caption|] { eval caption_line }
    set label speedup_label at graph 0.5, screen (8.0 + caption_room) / height center textcolor rgb ink
    do for [p = 1:panels] {
        down = bar_room * (first_curve[p + 1] - first_curve[p])
        eval margins(left, panel_top(p) + title_room, width - left - right, down)
        set label panel_label[p] at graph 0.5, 1 + 13.0 / down center textcolor rgb ink
        set yrange [first_curve[p + 1] - 0.5:first_curve[p] - 0.5]
        set ytics ('' 0)
        do for [c = first_curve[p]:first_curve[p + 1] - 1] {
            set ytics add (series_label[curve_series[c]] c)
            stats [*:*][*:*] data index c - 1 using (note = strcol(6), 1) nooutput
            set label note at graph 1.02, first c textcolor rgb ink
        }
        set arrow from first 1, graph 0 to first 1, graph 1 nohead front linecolor rgb ink linewidth 1.2
        plot for [c = first_curve[p]:first_curve[p + 1] - 1] data index c - 1 \
                 using 2:(c):(1):2:(c - 0.32):(c + 0.32) with boxxyerror \
                 fillcolor rgb colour(curve_series[c]) fillstyle solid 0.85 noborder, \
             for [c = first_curve[p]:first_curve[p + 1] - 1] data index c - 1 \
                 using 2:(c):3:4 with xerrorbars linecolor rgb ink pointtype 0
        unset label
        unset arrow
    }
    unset multiplot
    unset output
}
