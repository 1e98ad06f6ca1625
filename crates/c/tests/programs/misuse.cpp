// Calls every function of the header that returns a status: with good arguments, with each spoiled in turn, and with
// random ones. A refusal must change nothing, no call may write past its count, and none may end in a fault.
//
//   misuse_cpp [SEED [ROUNDS]]
#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <tuple>
#include <typeindex>
#include <utility>
#include <vector>

#include "fixture.hpp"

namespace {

// The most that a random count may be. Every array has at least this many entries.
constexpr size_t MOST_COUNT = 6;

// The arguments of one call.
class Call {
  public:
    // With a `source`, any argument may be wild. Without, only the one at the place `bad` is spoiled.
    Call(Fixture &on, size_t bad, std::mt19937_64 *source) : fixture(on), spoiled(bad), random(source) {}

    // What the spoiled argument deserves, if it could be spoiled.
    [[nodiscard]] std::optional<InstepStatus> deserved() const { return refusal; }

    template <class... Arguments> InstepStatus make(InstepStatus (*function)(Arguments...)) {
        // A list is `items, capacity, count`.
        capacity_place = is_one_of<size_t *, Arguments...> ? sizeof...(Arguments) - 2 : SIZE_MAX;
        const std::tuple<Arguments...> arguments{argument<Arguments>()...};
        const uint64_t hash = hash_of(fixture.world);
        const InstepStatus status = std::apply(function, arguments);
        CHECK(status != INSTEP_STATUS_INTERNAL);
        CHECK(status == INSTEP_OK || hash_of(fixture.world) == hash);
        const size_t entries = fixture.is_about("matrix") ? last_count * last_count : last_count;
        for (const Output &output : outputs) {
            const bool may_write = status == INSTEP_OK || (output.is_count && status == INSTEP_STATUS_SHORT_BUFFER);
            const size_t from =
                may_write ? std::min(output.before.size(), std::max<size_t>(entries, 1) * output.stride) : 0;
            CHECK(std::equal(output.before.begin() + long(from), output.before.end(), output.now + from));
        }
        return status;
    }

  private:
    struct Output {
        const char *now;
        std::string before;
        size_t stride;
        bool is_count;
    };

    Fixture &fixture;
    size_t spoiled;
    std::mt19937_64 *random;
    size_t place = 0;
    size_t capacity_place = 0;
    // The size of the last room, or the length of the last array, until a parameter takes it.
    size_t room_size = 0, length = 0;
    size_t capacity = 0, last_count = 0;
    std::map<std::type_index, int> earlier;
    std::optional<InstepStatus> refusal;
    std::vector<Output> outputs;
    std::vector<std::shared_ptr<void>> arrays;

    bool is_wild() { return random != nullptr && (*random)() % 4 == 0; }

    template <class T> T one_of(std::initializer_list<T> values) { return values.begin()[(*random)() % values.size()]; }

    template <class T> T argument() {
        const size_t here = place++;
        const size_t size = std::exchange(room_size, 0);
        if constexpr (std::is_pointer_v<T>) {
            const T pointer = pointer_to<std::remove_pointer_t<T>>();
            return here == spoiled ? spoil<T>(nullptr, INSTEP_STATUS_BAD_POINTER) : pointer;
        } else if constexpr (std::is_same_v<T, size_t>) {
            const size_t good = here == capacity_place ? capacity : std::exchange(length, 0);
            return size != 0 ? size
                             : (last_count = is_wild()   ? (*random)() % (MOST_COUNT + 1)
                                             : good != 0 ? good
                                                         : ROBOT_JOINT_COUNT);
        } else {
            const int count = earlier[typeid(T)]++;
            const T good = count == 0 ? fixture.good<T>() : fixture.good_again<T>(count);
            return here == spoiled ? stale(good) : perhaps_wild(good);
        }
    }

    template <class T> T spoil(T bad, InstepStatus status) {
        refusal = status;
        return bad;
    }

    template <class T> T stale(T good) {
        if constexpr (is_one_of<T, InstepWorldId, InstepShapeId, InstepSoftShapeId, InstepSnapshotId>) {
            const InstepShapeId destroyed = sphere(INSTEP_FIXED(1));
            OK(instep_shape_destroy(destroyed));
            return spoil(T{destroyed.bits}, INSTEP_STATUS_NO_OBJECT);
        } else if constexpr (std::is_same_v<T, InstepBodyId>) {
            return spoil(fixture.removed_body, INSTEP_STATUS_NO_BODY);
        } else if constexpr (std::is_same_v<T, InstepJointId>) {
            return spoil(fixture.removed_joint, INSTEP_STATUS_NO_JOINT);
        } else if constexpr (std::is_same_v<T, InstepColliderId>) {
            return spoil(T{fixture.floor, 1}, INSTEP_STATUS_NO_COLLIDER);
        } else if constexpr (std::is_enum_v<T>) {
            return spoil(T(99), INSTEP_STATUS_UNKNOWN_VALUE);
        } else {
            return good;
        }
    }

    template <class T> T perhaps_wild(T value) {
        if (!is_wild()) {
            return value;
        }
        if constexpr (std::is_same_v<T, InstepBodyId>) {
            return one_of({fixture.floor, fixture.ball, fixture.character, fixture.car, fixture.rope, T{(*random)()}});
        } else if constexpr (std::is_same_v<T, uint32_t>) {
            // A robot does as many iterations as it is asked to.
            const bool is_iterations = fixture.is_about("search") || fixture.is_about("tracker");
            return one_of<T>({1, 2, 3, 4, is_iterations ? 50 : UINT32_MAX});
        } else if constexpr (sizeof(T) % sizeof(int64_t) == 0) {
            // One word, whatever it holds.
            const auto word = one_of<int64_t>({0, 1, -1, 2, INT64_MIN, INT64_MAX, INSTEP_BITS(1), INSTEP_BITS(-1),
                                               int64_t((*random)()) >> ((*random)() % 64)});
            std::memcpy(reinterpret_cast<int64_t *>(&value) + (*random)() % (sizeof(T) / sizeof word), &word,
                        sizeof word);
            return value;
        } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            return T((*random)() % 4);
        } else {
            return value;
        }
    }

    template <class Pointee> Pointee *watched(Pointee *first, size_t count) {
        const auto *bytes = reinterpret_cast<const char *>(first);
        const size_t stride = std::is_const_v<Pointee> ? 0 : sizeof *first;
        outputs.push_back({bytes, {bytes, count * sizeof *first}, stride, std::is_same_v<Pointee, size_t>});
        return first;
    }

    template <class Pointee> Pointee *pointer_to() {
        using T = std::remove_const_t<Pointee>;
        if constexpr (is_one_of<T, InstepRobot, InstepTracker, InstepTrajectory, InstepToolMove, InstepDigest>) {
            const std::tuple rooms{&fixture.robot, &fixture.tracker, &fixture.trajectory, &fixture.stroke,
                                   &fixture.digest};
            room_size = sizeof(T);
            return watched<Pointee>(std::get<T *>(rooms), 1);
        } else if constexpr (std::is_same_v<Pointee, const char>) {
            return fixture.text();
        } else {
            const std::vector<T> good = std::is_const_v<Pointee> ? fixture.good_array<T>() : std::vector<T>();
            length = good.empty() ? length : good.size();
            capacity = std::is_same_v<T, uint8_t> ? BYTE_CAPACITY : CAPACITY;
            T *const array = new T[capacity];
            arrays.emplace_back(array, std::default_delete<T[]>());
            std::fill_n(array, capacity, fixture.good<T>());
            std::copy(good.begin(), good.end(), array);
            std::transform(array, array + MOST_COUNT, array, [this](T item) { return perhaps_wild(item); });
            return watched<Pointee>(array, capacity);
        }
    }
};

// A body that is gone is not a character, a vehicle or a soft body either.
InstepStatus kind_of(InstepStatus status) {
    const bool is_no_such_body = status == INSTEP_STATUS_NOT_CHARACTER || status == INSTEP_STATUS_NOT_VEHICLE ||
                                 status == INSTEP_STATUS_NOT_SOFT;
    return is_no_such_body ? INSTEP_STATUS_NO_BODY : status;
}

struct Tally {
    int functions = 0, spoiled = 0, wild_accepted = 0, wild_refused = 0;
};

template <class... Arguments>
void misuse(const char *name, InstepStatus (*function)(Arguments...), std::mt19937_64 &random, int rounds,
            Tally &tally) {
    (void)std::fprintf(stderr, "%s\r", name);
    const auto fresh = [name] { return std::make_unique<Fixture>(name); };
    OK(Call(*fresh(), SIZE_MAX, nullptr).make(function));
    tally.functions++;

    for (size_t place = 0; place < sizeof...(Arguments); place++) {
        const auto fixture = fresh();
        Call call(*fixture, place, nullptr);
        const InstepStatus status = call.make(function);
        const bool is_the_question = fixture->is_about("exists") && place == 1;
        if (call.deserved() && !is_the_question) {
            CHECK(kind_of(status) == call.deserved());
            tally.spoiled++;
        }
    }

    for (int round = 0; round < rounds; round++) {
        const auto fixture = fresh();
        const bool is_refused = Call(*fixture, SIZE_MAX, &random).make(function) != INSTEP_OK;
        (is_refused ? tally.wild_refused : tally.wild_accepted)++;
        // What was accepted must also be safe to simulate.
        CHECK(is_refused || instep_world_step(fixture->world) != INSTEP_STATUS_INTERNAL);
    }
}

} // namespace

int main(int count, char **arguments) {
    std::mt19937_64 random(count > 1 ? std::stoull(arguments[1]) : 1);
    const int rounds = count > 2 ? std::stoi(arguments[2]) : 20;
    Tally tally;
#define FUNCTION(name) misuse(#name, name, random, rounds, tally);
#include "functions.inc"
    std::printf("%d functions, %d spoiled calls, %d random calls accepted and %d refused\n", tally.functions,
                tally.spoiled, tally.wild_accepted, tally.wild_refused);
    CHECK(tally.functions > 0);
}
