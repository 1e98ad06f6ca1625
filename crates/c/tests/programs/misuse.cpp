// Calls every function of the header that returns a status: with each argument spoiled in turn, and then with random
// arguments. A refusal must change nothing, no call may write past its count, and none may end in a fault.
//
//   misuse_cpp [SEED [ROUNDS]]
#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "fixture.hpp"

namespace {

// Arrays have this many entries, of which a call may write the square of its count.
constexpr size_t ARRAY_LENGTH = 64;
constexpr size_t MOST_COUNT = 6;

template <class T, class... Listed> constexpr bool is_one_of = (std::is_same_v<T, Listed> || ...);

// The arguments of one call.
class Call {
  public:
    // With a `source`, any argument may be wild. Without, only the one at the place `bad` is spoiled.
    Call(Fixture &on, size_t bad, std::mt19937_64 *source) : fixture(on), spoiled(bad), random(source) {}

    // What the spoiled argument deserves, if it could be spoiled.
    [[nodiscard]] std::optional<InstepStatus> deserved() const { return refusal; }

    template <class... Arguments> InstepStatus make(InstepStatus (*function)(Arguments...)) {
        const std::tuple<Arguments...> arguments{argument<Arguments>()...};
        const uint64_t hash = hash_of(fixture.world);
        const InstepStatus status = std::apply(function, arguments);
        CHECK(status != INSTEP_STATUS_INTERNAL);
        CHECK(status == INSTEP_OK || hash_of(fixture.world) == hash);
        for (const Output &output : outputs) {
            const bool may_write = status == INSTEP_OK || (output.is_count && status == INSTEP_STATUS_SHORT_BUFFER);
            const size_t from = may_write ? output.writable : 0;
            CHECK(std::equal(output.before.begin() + long(from), output.before.end(), output.now + from));
        }
        return status;
    }

  private:
    struct Output {
        const char *now;
        std::string before;
        size_t writable;
        bool is_count;
    };

    Fixture &fixture;
    size_t spoiled;
    std::mt19937_64 *random;
    size_t place = 0;
    // What the next argument must be, if it is a size.
    size_t next_size = 0;
    std::optional<InstepStatus> refusal;
    std::vector<Output> outputs;
    std::vector<std::shared_ptr<void>> arrays;

    bool is_wild() { return random != nullptr && (*random)() % 4 == 0; }

    template <class T> T one_of(std::initializer_list<T> values) { return values.begin()[(*random)() % values.size()]; }

    template <class T> T argument() {
        const bool is_spoiled = place++ == spoiled;
        const size_t size = std::exchange(next_size, 0);
        if constexpr (std::is_pointer_v<T>) {
            const T pointer = pointer_to<std::remove_pointer_t<T>>();
            return is_spoiled ? spoil<T>(nullptr, INSTEP_STATUS_BAD_POINTER) : pointer;
        } else if constexpr (std::is_same_v<T, size_t>) {
            return size != 0 ? size : is_wild() ? (*random)() % (MOST_COUNT + 1) : ROBOT_JOINT_COUNT;
        } else {
            return is_spoiled ? stale<T>() : value<T>();
        }
    }

    template <class T> T spoil(T bad, InstepStatus status) {
        refusal = status;
        return bad;
    }

    template <class T> T stale() {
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
            return value<T>();
        }
    }

    template <class T> T value() {
        T value = fixture.good<T>();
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

    template <class T> T *watched(T *first, size_t length, size_t writable) {
        const auto *bytes = reinterpret_cast<const char *>(first);
        outputs.push_back({bytes, {bytes, length * sizeof(T)}, writable * sizeof(T), std::is_same_v<T, size_t>});
        return first;
    }

    template <class Pointee> Pointee *pointer_to() {
        using T = std::remove_const_t<Pointee>;
        if constexpr (is_one_of<T, InstepRobot, InstepTracker, InstepTrajectory, InstepToolMove, InstepDigest>) {
            const std::tuple rooms{&fixture.robot, &fixture.tracker, &fixture.trajectory, &fixture.stroke,
                                   &fixture.digest};
            next_size = sizeof(T);
            return watched(std::get<T *>(rooms), 1, std::is_const_v<Pointee> ? 0 : 1);
        } else if constexpr (std::is_same_v<Pointee, const char>) {
            return fixture.is_about("links")  ? "robots/arm.urdf"
                   : fixture.is_about("load") ? "tests/scenes/car.toml"
                                              : "1";
        } else {
            const auto array = std::make_shared<std::array<T, ARRAY_LENGTH>>();
            arrays.push_back(array);
            next_size = std::is_same_v<T, InstepLosses> ? ROBOT_LINK_COUNT : 0;
            array->fill(fixture.good<T>());
            std::generate_n(array->begin(), MOST_COUNT, [this] { return value<T>(); });
            return watched(array->data(), ARRAY_LENGTH, std::is_const_v<Pointee> ? 0 : MOST_COUNT * MOST_COUNT);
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
    int functions = 0, accepted = 0, spoiled = 0, wild_accepted = 0, wild_refused = 0;
};

template <class... Arguments>
void misuse(const char *name, InstepStatus (*function)(Arguments...), std::mt19937_64 &random, int rounds,
            Tally &tally) {
    (void)std::fprintf(stderr, "%s\r", name);
    const auto fresh = [name] {
        auto fixture = std::make_unique<Fixture>();
        fixture->function = name;
        return fixture;
    };
    const bool is_accepted = Call(*fresh(), SIZE_MAX, nullptr).make(function) == INSTEP_OK;
    tally.functions++;
    tally.accepted += int(is_accepted);

    for (size_t place = 0; place < sizeof...(Arguments); place++) {
        const auto fixture = fresh();
        Call call(*fixture, place, nullptr);
        const InstepStatus status = call.make(function);
        if (call.deserved() && !(fixture->is_about("exists") && place == 1)) {
            // A call that is wrong in two ways may be refused for either.
            CHECK(is_accepted ? kind_of(status) == call.deserved() : status != INSTEP_OK);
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
    std::printf("%d functions, %d with good arguments; %d spoiled calls; %d random calls accepted and %d refused\n",
                tally.functions, tally.accepted, tally.spoiled, tally.wild_accepted, tally.wild_refused);
    CHECK(tally.accepted > tally.functions * 2 / 3);
}
