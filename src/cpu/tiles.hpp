// Between an operand of any layout and type, and the dense tiles that kernels work on. Each stage drops out where the
// data is already as the next one wants it.
#pragma once

#include <cstring>
#include <span>
#include <utility>

#include "cpu/cursor.hpp"
#include "cpu/workspace.hpp"

namespace tadpole::cpu {

/// Converts rows of at least a block of adjacent elements straight from memory. A row's last block overlaps the one
/// before it, so nothing beyond a row is read.
inline void convertRows(Converter convert, const std::byte* from, int fromSize, const Grid& grid, std::byte* to,
                        int toSize, std::int64_t pitch) {
  const std::int64_t last = grid.columns - kBlock;
  for (std::int64_t row = 0; row < grid.rows; ++row, from += grid.rowStride * fromSize, to += pitch * toSize) {
    convert(from, to, grid.columns / kBlock);
    if (grid.columns % kBlock != 0) convert(from + (last * fromSize), to + (last * toSize), 1);
  }
}

/// By a moving pointer: on Zen 3, prefetches from a base and an index make a map a fifth slower.
[[gnu::always_inline]] inline void prefetch(std::span<const std::byte> memory) {
  for (const std::byte *next = memory.data(), *end = next + memory.size(); next < end; next += kLineBytes)
    __builtin_prefetch(next);
}

/// A shorter walk does not pay for a list of offsets.
inline constexpr std::int64_t kLeastForList = 2 * Cursor::kMostListed;

/// Reads an input in c order, a tile at a time.
class TileReader {
 public:
  /// Tiles hold up to `capacity` elements of `type`. An operand that repeats within `longestPeriod` is read only once.
  void open(const Isa& isa, const loops::Operand& operand, DataType type, std::int64_t capacity, Workspace& workspace,
            ops::random::Generator generator = {}, std::int64_t longestPeriod = 0) {
    isa_ = &isa;
    operand_ = operand;
    generator_ = generator;
    size_ = operand.size();
    tileSize_ = sizeOf(type);
    capacity_ = capacity;
    longestPeriod_ = longestPeriod;
    const std::int64_t room = capacity + longestPeriod;
    narrow_ = nullptr;
    if (operand.reading == ops::Reading::Truth) narrow_ = isa.converter(operand.type, DataType::BOOL);
    if (operand.reading == ops::Reading::ShiftCount)
      narrow_ = isa.converters->shiftCount[static_cast<int>(operand.type)];
    convert_ = isa.converter(narrow_ != nullptr ? DataType::UINT8 : operand.type, type);
    tile_ = workspace.takeTile(room * tileSize_);
    raw_ = converts() ? workspace.takeTile(room * size_) : tile_;
    narrowed_ = narrow_ != nullptr && convert_ != nullptr ? workspace.take(room) : tile_;
  }

  /// Prepares to read `length` elements from linear index `start`. `operand` may have moved since open().
  void seek(const loops::Operand& operand, const loops::Axes& axes, int slot, std::int64_t start, std::int64_t length,
            bool prefetches = false) {
    operand_.data = operand.data;
    operand_.origin = operand.origin;
    left_ = length;
    listed_ = false;
    cursor_.reset(axes, slot, start);
    adjacent_ = operand_.source == loops::Source::Memory && cursor_.step() == 1;
    prefetches_ = prefetches && operand_.source == loops::Source::Memory;
    previousOffset_ = cursor_.offset();
    // A short operand that repeats is spelled out once, long enough that a tile may start at any phase.
    period_ = cursor_.period();
    if (period_ == 1) {
      phase_ = 0;
      fetch(std::min(length, capacity_));
    } else if (period_ != 0 && period_ <= longestPeriod_ && length >= 4 * (period_ + capacity_)) {
      phase_ = start % period_;
      cursor_.seek(0);
      fetch(period_ + capacity_);
    } else {
      period_ = 0;
    }
    prefetches_ &= period_ == 0;
    listed_ = period_ == 0 && length >= kLeastForList && operand_.source == loops::Source::Memory &&
              cursor_.tryListRuns(offsets_, start);
    adjacent_ &= !listed_;
    scouted_ = nullptr;
    if (prefetches_ && adjacent_ && !cursor_.isOneRun() && cursor_.runLength() * size_ >= 2 * kLineBytes) {
      scout(operand_.data, axes, slot, start, length);
      sendScout(kPrefetchBytes / size_);
    }
  }

  /// After seek(): has upcoming() prefetch this walk instead, an element for each that is read.
  void scout(const std::byte* data, const loops::Axes& axes, int slot, std::int64_t start, std::int64_t length) {
    scout_.reset(axes, slot, start);
    scouted_ = scout_.step() == 1 ? data : nullptr;
    scoutLeft_ = length;
  }

  [[nodiscard]] bool isUniform() const { return period_ == 1; }

  /// After read(count): the memory of a tile or two ahead, if it is worth asking for while this one is worked on. That
  /// takes a walk which moves on through memory, and skips little of it.
  [[nodiscard]] std::span<const std::byte> upcoming(std::int64_t count) {
    if (!prefetches_) return {};
    if (scouted_ != nullptr) {
      sendScout(count);
      return {};
    }
    const std::int64_t passed = cursor_.offset() - std::exchange(previousOffset_, cursor_.offset());
    if (passed < count || passed > 4 * count) return {};
    const std::int64_t bytes = passed * size_;
    return {operand_.data + (cursor_.offset() * size_) + std::max<std::int64_t>(kPrefetchBytes - bytes, 0),
            static_cast<std::size_t>(bytes)};
  }

  /// The next `count` elements, readable to the end of their last block. `target` may take them instead of a tile, if
  /// they fill whole blocks.
  [[gnu::always_inline]] const void* read(std::int64_t count, void* target = nullptr) {
    if (period_ != 0) {
      const std::byte* tile = tile_ + (phase_ * tileSize_);
      phase_ += period_ != 1 ? count : 0;
      if (phase_ >= period_) phase_ %= period_;
      return tile;
    }
    const std::int64_t available = std::min(cursor_.leftInRun(), left_);
    left_ -= count;
    if (!adjacent_ || blocksOf(count) * kBlock > available) return fetch(count, target);
    const std::byte* data = operand_.data + (cursor_.offset() * size_);
    cursor_.advance(count);
    return converted(data, count, target);
  }

 private:
  /// How far ahead it asks for memory.
  static constexpr std::int64_t kPrefetchBytes = 2 * kStreamPieceBytes;

  [[nodiscard]] bool converts() const { return narrow_ != nullptr || convert_ != nullptr; }

  /// Prefetches the next runs, wherever they lie.
  [[gnu::noinline]] void sendScout(std::int64_t count) {
    count = std::min(count, scoutLeft_);
    scoutLeft_ -= count;
    scout_.walk(count, [this](std::int64_t offset, const Grid& grid, std::int64_t /*done*/) {
      for (std::int64_t row = 0; row < grid.rows; ++row, offset += grid.rowStride)
        prefetch({scouted_ + (offset * size_), static_cast<std::size_t>(grid.columns * size_)});
    });
  }

  [[gnu::noinline]] const void* fetch(std::int64_t count, void* target = nullptr) {
    if (adjacent_ && convert_ != nullptr && narrow_ == nullptr && cursor_.runLength() >= 4 * kBlock &&
        !cursor_.isOneRun())
      return fetchLongRuns(count);
    cursor_.walk(count, [this](std::int64_t offset, const Grid& grid, std::int64_t done) {
      if (listed_) {
        isa_->movers(size_).gatherColumns(operand_.data + (offset * size_), grid, offsets_ + cursor_.doneInRun(),
                                          raw_ + (done * size_), grid.columns);
      } else if (operand_.source == loops::Source::Memory) {
        isa_->movers(size_).gather(operand_.data + (offset * size_), grid, raw_ + (done * size_), grid.columns);
      } else {
        loops::Operand moved = operand_;
        moved.origin += offset;
        isa_->generate(moved, generator_, grid, raw_ + (done * size_), grid.columns);
      }
    });
    return converted(raw_, count, target);
  }

  const void* fetchLongRuns(std::int64_t count) {
    cursor_.walk(count, [this](std::int64_t offset, Grid grid, std::int64_t done) {
      const std::byte* from = operand_.data + (offset * size_);
      if (grid.columns < kBlock) {
        from = static_cast<std::byte*>(std::memcpy(raw_, from, grid.columns * size_));
        grid.columns = kBlock;
      }
      convertRows(convert_, from, size_, grid, tile_ + (done * tileSize_), tileSize_, grid.columns);
    });
    return tile_;
  }

  const void* converted(const void* data, std::int64_t count, void* target) {
    if (narrow_ != nullptr) {
      narrow_(data, narrowed_, blocksOf(count));
      data = narrowed_;
    }
    if (convert_ == nullptr) return data;
    void* to = target != nullptr ? target : tile_;
    convert_(data, to, blocksOf(count));
    return to;
  }

  const Isa* isa_;
  loops::Operand operand_;
  ops::random::Generator generator_;
  Converter narrow_, convert_;
  std::byte *raw_, *narrowed_, *tile_;
  std::int64_t capacity_, longestPeriod_, left_, period_, phase_, previousOffset_, scoutLeft_;
  int size_, tileSize_;
  bool adjacent_, prefetches_, listed_;
  const std::byte* scouted_;
  Cursor cursor_, scout_;
  std::int64_t offsets_[Cursor::kMostListed];
};

/// Writes an output in c order, a tile at a time.
class TileWriter {
 public:
  void open(const Isa& isa, DataType tileType, DataType outputType, std::int64_t capacity, Workspace& workspace) {
    isa_ = &isa;
    size_ = sizeOf(outputType);
    convert_ = isa.converter(tileType, outputType);
    tile_ = workspace.take(capacity * sizeOf(tileType));
    raw_ = convert_ != nullptr ? workspace.take(capacity * size_) : tile_;
  }

  void seek(const loops::Operand& operand, const loops::Axes& axes, int slot, std::int64_t start, bool mayStream) {
    data_ = operand.data;
    cursor_.reset(axes, slot, start);
    listed_ = axes.rank() > 2 && axes.length() >= kLeastForList && cursor_.tryListRuns(offsets_, start);
    longRuns_ = cursor_.step() == 1 && cursor_.runLength() * size_ >= kLongRunBytes;
    streams_ = mayStream && longRuns_;
  }

  /// Up to `most` elements. A tile stays inside a long run, and ends at a cache line where the run goes on.
  [[nodiscard]] std::int64_t nextCount(std::int64_t most) const {
    if (!longRuns_) return most;
    if (cursor_.leftInRun() <= most) return cursor_.leftInRun();
    const std::int64_t excess = reinterpret_cast<std::intptr_t>(address() + (most * size_)) & (kLineBytes - 1);
    return streams_ && excess < most * size_ ? most - (excess >> __builtin_ctz(size_)) : most;
  }

  /// Where to put the next `count` elements: the output itself if it can take them, or else a tile.
  [[nodiscard]] void* target(std::int64_t count) const {
    return convert_ == nullptr && isDirect(count) ? address() : tile_;
  }

  [[gnu::always_inline]] void write(const void* tile, std::int64_t count) {
    if (convert_ != nullptr) {
      void* to = isDirect(count) ? address() : raw_;
      convert_(tile, to, blocksOf(count));
      tile = to;
    }
    if (tile == address() && !listed_) return cursor_.advance(count);
    if (streams_ && count <= cursor_.leftInRun()) {
      if (count == cursor_.leftInRun()) prefetchEnds(address() + (count * size_));
      isa_->stream(tile, address(), count * size_);
      return cursor_.advance(count);
    }
    scatter(tile, count);
  }

 private:
  [[gnu::noinline]] void scatter(const void* tile, std::int64_t count) {
    cursor_.walk(count, [&](std::int64_t offset, const Grid& grid, std::int64_t done) {
      const std::byte* from = static_cast<const std::byte*>(tile) + (done * size_);
      const Movers& movers = isa_->movers(size_);
      listed_ ? movers.scatterColumns(from, data_ + (offset * size_), grid, offsets_ + cursor_.doneInRun())
              : movers.scatter(from, data_ + (offset * size_), grid);
    });
  }

  /// The partial lines at the ends of a run go through the cache, and a miss there holds up the stores behind it.
  void prefetchEnds(const std::byte* endOfRun) const {
    constexpr std::int64_t kRunsAhead = 4;
    const std::byte* end = endOfRun + (kRunsAhead * cursor_.runStep() * size_);
    for (const std::byte* edge : {end - (cursor_.runLength() * size_), end}) {
      if (reinterpret_cast<std::intptr_t>(edge) % kLineBytes != 0) __builtin_prefetch(edge);
    }
  }

  /// The partial lines at the ends of a shorter run would outweigh those that can stream.
  static constexpr std::int64_t kLongRunBytes = 512;

  [[nodiscard]] std::byte* address() const { return data_ + (cursor_.offset() * size_); }
  [[nodiscard]] bool isDirect(std::int64_t count) const {
    return !streams_ && cursor_.step() == 1 && count % kBlock == 0 && count <= cursor_.leftInRun();
  }

  const Isa* isa_;
  Converter convert_;
  std::byte *data_, *tile_, *raw_;
  int size_;
  bool longRuns_, streams_, listed_;
  Cursor cursor_;
  std::int64_t offsets_[Cursor::kMostListed];
};

}  // namespace tadpole::cpu
