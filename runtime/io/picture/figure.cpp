#include "io/picture/figure.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "io/picture/arrows.hpp"
#include "io/picture/marks.hpp"

namespace amr::detail::picture {
namespace {

// The font grows with the plot, so that a picture stays legible when it is scaled to fit a slide.
constexpr int ems_along_longer_side = 32;
constexpr int least_em = 12;

// In ems.
constexpr double tick_length = 0.35;
constexpr double label_offset = 0.6;  ///< from a frame to its ticks' labels
constexpr double line_height = 1.5;
constexpr double title_size = 1.2;
constexpr double page_margin = 0.4;
constexpr double least_bar_length = 9;
constexpr double least_heading_width = 20;

enum class Edge { left, bottom, right };

std::string coordinate_name(int axis) { return {"xyz"[axis]}; }

class Figure {
 public:
  explicit Figure(const Plot& plot)
      : plot_(plot),
        options_(plot.options),
        em_(std::max(least_em, options_.pixels / ems_along_longer_side)),
        stroke_(std::max(1, (em_ + 4) / 14)),
        across_(
            scale_for(plot.across.extent,
                      [&](const std::string& label) { return 1.0 * (width_of(label) + em_) / plot.across.pixels(); })),
        up_(vertical_scale(plot.up.extent, plot.up.pixels())) {
    lay_out();
  }

  [[nodiscard]] Canvas draw() const {
    Canvas canvas(width_, height_);
    draw_frame(canvas, area_);
    draw_plot(canvas, area_, plot_);
    draw_axes(canvas);
    draw_colour_bar(canvas);
    draw_heading(canvas, options_.arrows ? draw_arrows(canvas, area_, plot_) : std::nullopt);
    draw_marks(canvas, area_, plot_, em_);
    return canvas;
  }

 private:
  [[nodiscard]] int ems(double count) const { return static_cast<int>(std::lround(count * em_)); }
  [[nodiscard]] int width_of(const std::string& label) const { return text_width(label, em_); }
  [[nodiscard]] int widest_of(const Scale& scale) const {
    int widest = 0;
    for (const Tick& tick : scale.ticks) widest = std::max(widest, width_of(tick.label));
    return widest;
  }
  [[nodiscard]] Scale vertical_scale(const Interval& range, int pixels) const {
    return scale_for(range, [&](const std::string&) { return line_height * em_ / pixels; });
  }

  void lay_out() {
    // The outermost labels of the horizontal axis may reach past the plot.
    const int overhang = (widest_of(across_) / 2) + ems(page_margin);
    const int left = std::max(overhang, ems(page_margin + line_height + label_offset) + widest_of(up_));
    const int below = ems(page_margin + (2 * line_height) + tick_length);
    const int bar_length = std::max(plot_.up.pixels(), ems(least_bar_length));
    area_ = {left, below + ((bar_length - plot_.up.pixels()) / 2), plot_.across.pixels(), plot_.up.pixels()};
    bar_ = {area_.right() + (bar_length > area_.height ? std::max(em_, overhang) : em_), below, em_, bar_length};

    const bool has_subtitle = options_.time || plot_.slice.origin.cut || options_.arrows;
    width_ = std::max(bar_.right() + width_of(widest_label) + ems(label_offset + line_height + page_margin),
                      area_.x + ems(least_heading_width));
    height_ = bar_.top() + ems(tick_length + (line_height * (title_size + (has_subtitle ? 1 : 0))) + page_margin);
    width_ += width_ % 2;
    height_ += height_ % 2;
  }

  /// It lies outside the area, and so hides none of the field.
  void draw_frame(Canvas& canvas, const Rectangle& area) const {
    canvas.fill({area.x - stroke_, area.y - stroke_, area.width + (2 * stroke_), area.height + (2 * stroke_)}, black);
  }

  void draw_ticks(Canvas& canvas, const Rectangle& area, Edge edge, const Scale& scale) const {
    const int length = ems(tick_length);
    for (const Tick& tick : scale.ticks) {
      // A tick at an end continues the frame's line.
      const auto along = [&](int lower, int upper) {
        return static_cast<int>(std::lround(std::lerp(lower - stroke_, upper, tick.share)));
      };
      const Mask label = text_mask(tick.label, em_, width_);
      if (edge == Edge::bottom) {
        const int x = along(area.x, area.right());
        canvas.fill({x, area.y - stroke_ - length, stroke_, length}, black);
        canvas.paint(label, x + ((stroke_ - label.bounds.width) / 2), area.y - ems(label_offset + 0.5), black);
      } else {
        const int y = along(area.y, area.top());
        const bool is_left = edge == Edge::left;
        canvas.fill({is_left ? area.x - stroke_ - length : area.right() + stroke_, y, length, stroke_}, black);
        canvas.paint(label,
                     is_left ? area.x - ems(label_offset) - label.bounds.width : area.right() + ems(label_offset),
                     y + (stroke_ / 2), black);
      }
    }
  }

  /// Reading upwards, beside the middle of the plot.
  void draw_vertical_caption(Canvas& canvas, int x, const std::string& caption) const {
    const Mask words = rotated(text_mask(caption, em_, bar_.height + em_));
    canvas.paint(words, x, bar_.y + ((bar_.height - words.bounds.height) / 2), black);
  }

  [[nodiscard]] std::string caption_of(const PlotAxis& axis, const Scale& scale) const {
    const std::string& name = axis.index == 0 ? options_.first_axis_name : options_.second_axis_name;
    return scale.caption(name.empty() ? coordinate_name(plot_.slice.axes[axis.index].number) : name,
                         options_.length_unit);
  }

  void draw_axes(Canvas& canvas) const {
    draw_ticks(canvas, area_, Edge::bottom, across_);
    draw_ticks(canvas, area_, Edge::left, up_);
    draw_vertical_caption(canvas, ems(page_margin + 0.5), caption_of(plot_.up, up_));
    // Centred under the plot, and clear of the colour bar.
    const Mask words =
        text_mask(caption_of(plot_.across, across_), em_, area_.width + (2 * (bar_.x - area_.right())) + (4 * em_));
    canvas.paint(words, std::max(ems(page_margin), area_.x + ((area_.width - words.bounds.width) / 2)),
                 std::min(bar_.y - em_, area_.y - ems(label_offset + 0.5 + line_height)), black);
  }

  [[nodiscard]] std::string value_name() const {
    if (!options_.value_name.empty()) return options_.value_name;
    const Slice& slice = plot_.slice;
    return slice.components == 1 ? slice.name : slice.name + '[' + std::to_string(options_.component) + ']';
  }

  void draw_colour_bar(Canvas& canvas) const {
    draw_frame(canvas, bar_);
    Scale scale{.ticks = {{0.5, "NaN"}}};
    canvas.fill(bar_, options_.nan_colour);
    if (plot_.range) {
      const auto [least, greatest] = *plot_.range;
      scale = vertical_scale(*plot_.range, bar_.height);
      for (int y = 0; y < bar_.height; ++y)
        canvas.fill({bar_.x, bar_.y + y, bar_.width, 1},
                    colour_of(least < greatest ? y : 0, {0, bar_.height - 1.0}, options_.palette));
    }
    draw_ticks(canvas, bar_, Edge::right, scale);
    draw_vertical_caption(canvas, bar_.right() + widest_of(scale) + ems(label_offset + line_height - 0.5),
                          scale.caption(value_name(), options_.value_unit));
  }

  [[nodiscard]] std::string subtitle() const {
    std::string words = options_.time ? "t = " + quantity_text(*options_.time, options_.time_unit) : "";
    if (const std::optional<Cut>& cut = plot_.slice.origin.cut)
      words += (words.empty() ? "" : ",  ") + coordinate_name(cut->axis) + " = " +
               quantity_text(cut->position, options_.length_unit);
    return words;
  }

  void draw_heading(Canvas& canvas, const std::optional<ReferenceArrow>& reference) const {
    const int room = width_ - ems(page_margin) - area_.x;
    canvas.paint(text_mask(options_.title.empty() ? value_name() : options_.title, title_size * em_, room), area_.x,
                 height_ - ems(page_margin + (title_size * line_height / 2)), black);

    const int y = bar_.top() + ems(tick_length + (line_height / 2));
    const Mask value =
        reference ? text_mask(quantity_text(reference->magnitude, options_.arrow_unit), em_, room / 3) : Mask{};
    const int key_width = reference ? reference->mask.bounds.width + ems(0.3) + value.bounds.width : 0;
    const Mask words = text_mask(subtitle(), em_, room - key_width - em_);
    canvas.paint(words, area_.x, y, black);
    if (!reference) return;
    const int x = std::max(area_.right() - key_width, area_.x + words.bounds.width + em_);
    canvas.paint(reference->mask, x - reference->mask.bounds.x, y, arrow_colour);
    canvas.paint(value, x + key_width - value.bounds.width, y, black);
  }

  const Plot& plot_;
  const PictureOptions& options_;
  // In pixels.
  int em_;
  int stroke_;
  int width_ = 0;
  int height_ = 0;
  Rectangle area_;  ///< of the plot
  Rectangle bar_;
  Scale across_;
  Scale up_;
};

}  // namespace

Canvas draw_figure(const Plot& plot) { return Figure(plot).draw(); }

}  // namespace amr::detail::picture
