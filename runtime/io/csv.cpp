#include <fcntl.h>

#include <array>
#include <cstring>
#include <string_view>
#include <utility>

#include <amr/files/checkpoint.hpp>
#include <amr/files/csv_log.hpp>
#include <amr/files/slice.hpp>

#include "fail.hpp"
#include "field/mesh_state.hpp"
#include "io/disk.hpp"
#include "io/slices.hpp"

namespace amr {
namespace detail {
namespace {

std::string as_cell(std::string name) {
  // A spreadsheet would run it as a formula.
  if (name.find_first_of("=+-@\t\r") == 0) name.insert(0, "'");
  if (!name.empty() && name.find_first_of(",\"\r\n") == std::string::npos) return name;
  std::string quoted = "\"";
  for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

template <class Range, class Format>
std::string row_of(const Range& cells, Format format) {
  std::string row;
  for (const auto& cell : cells) row += format(cell) + ',';
  row.back() = '\n';
  return row;
}

}  // namespace

class GrowingTable {
 public:
  GrowingTable(std::shared_ptr<Comm> comm, Path path, const std::vector<std::string>& columns,
               const FileOptions& options)
      : comm_(std::move(comm)), path_(std::move(path)), columns_(columns.size()), options_(options) {
    if (columns.empty()) fail("'", path_.string(), "' needs at least one column");
    header_ = row_of(columns, as_cell);
  }

  void write(const std::vector<double>& row) {
    if (row.size() != columns_)
      fail("'", path_.string(), "' has ", columns_, " columns, but a row has ", row.size(),
           row.size() == 1 ? " number" : " numbers");
    comm_->begin("a row of a CSV file", path_.native());
    comm_->together([&] {
      if (comm_->rank() != 0) return;
      if (!file_) open();
      append((written_.bytes == 0 ? header_ : "") + row_of(row, exact_text));
    });
  }

  StoredValue progress() {
    const auto get = [this] {
      comm_->begin("the sync of a CSV file", path_.native());
      comm_->together([&] {
        if (file_) file_->sync();
      });
      const auto bytes = std::as_bytes(std::span(&written_, 1));
      return std::vector<std::byte>(bytes.begin(), bytes.end());
    };
    const auto check = [this](std::span<const std::byte> bytes) {
      if (comm_->rank() == 0 && !options_.overwrite && !read_start(path_, 1).empty() && !starts_with(written_in(bytes)))
        fail("'", path_.string(),
             "' is not the table that it continues. Choose another name, or pass {.overwrite = true}");
    };
    const auto set = [this](std::span<const std::byte> bytes) {
      file_.reset();
      written_ = comm_->rank() == 0 && starts_with(written_in(bytes)) ? written_in(bytes) : Written{};
      options_.overwrite = true;
    };
    return {number_type_of<std::int64_t>, 2, get, check, set};
  }

 private:
  struct Written {
    std::int64_t bytes = 0;
    std::int64_t checksum = 0;
  };

  static Written written_in(std::span<const std::byte> bytes) {
    Written written;
    std::memcpy(static_cast<void*>(&written), bytes.data(), sizeof written);
    return written;
  }

  [[nodiscard]] bool starts_with(const Written& written) const {
    const std::string start = read_start(path_, written.bytes);
    return read_start(path_, header_.size()) == header_ && std::ssize(start) == written.bytes &&
           checksum(bytes_of(start)) == written.checksum;
  }

  void open() {
    claim(path_, options_);
    create_claimed(path_);
    file_.emplace(path_, O_RDWR | O_CREAT, path_);
    file_->resize(written_.bytes);
  }

  void append(const std::string& rows) {
    if (written_.bytes > 0 && !file_->has(header_, written_.bytes))
      fail("cannot write '", path_.string(), "': another log or program has written to it");
    try {
      file_->write(written_.bytes, bytes_of(rows));
    } catch (const Error&) {
      file_->resize(written_.bytes);
      throw;
    }
    written_ = {written_.bytes + std::ssize(rows), checksum(bytes_of(rows), written_.checksum)};
  }

  std::shared_ptr<Comm> comm_;
  Path path_;
  std::size_t columns_;
  FileOptions options_;
  std::string header_;
  std::optional<OpenFile> file_;
  Written written_;
};

}  // namespace detail

CsvLog::CsvLog(const detail::MeshState& mesh, const std::filesystem::path& file,
               const std::vector<std::string>& columns, const FileOptions& options)
    : table_(std::make_unique<detail::GrowingTable>(mesh.shared_comm(), file, columns, options)) {}
CsvLog::CsvLog(CsvLog&&) noexcept = default;
CsvLog& CsvLog::operator=(CsvLog&&) noexcept = default;
CsvLog::~CsvLog() = default;

detail::GrowingTable& CsvLog::table() const {
  if (!table_) detail::fail("a CSV log was used after it was moved from");
  return *table_;
}

void CsvLog::write(const std::vector<double>& row) { table().write(row); }

Kept::Kept(std::string name, CsvLog& log) : name_(std::move(name)), value_(log.table().progress()) {}

void write_csv(const std::filesystem::path& file, const Slice& slice, const FileOptions& options) {
  detail::write_slice(file, slice, options, [&] {
    std::vector<std::string> columns;
    columns.reserve(slice.axes.size() + slice.components);
    for (const Slice::Axis& axis : slice.axes) columns.emplace_back(1, "xyz"[axis.number]);
    for (int component = 0; component < slice.components; ++component)
      columns.push_back(slice.components == 1 ? slice.name : detail::text(slice.name, '[', component, ']'));
    std::string table = detail::row_of(columns, detail::as_cell);

    std::vector<double> row;
    for (std::size_t point = 0; point < slice.values.size() / slice.components; ++point) {
      row.clear();
      for (std::size_t left = point; const Slice::Axis& axis : slice.axes) {
        row.push_back(axis.positions[left % axis.positions.size()]);
        left /= axis.positions.size();
      }
      const auto values = std::span(slice.values).subspan(point * slice.components, slice.components);
      row.insert(row.end(), values.begin(), values.end());
      table += detail::row_of(row, detail::exact_text);
    }
    return table;
  });
}

}  // namespace amr
