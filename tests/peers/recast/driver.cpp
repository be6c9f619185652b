// Builds a navigation mesh of an OBJ file with Recast, and asks Detour for seeded paths on it.
//
// The first line of output is: area (m²), generation (ms), query (µs), triangles. Each further line
// is a pair: two points (Y up), whether a path joins them, and its length in plan and on the ground.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include <recastnavigation/DetourCommon.h>
#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#include <recastnavigation/Recast.h>

constexpr float RADIUS = 0.6f, HEIGHT = 2.0f, CLIMB = 0.9f, SLOPE = 45.0f, CELL = 0.3f, LAYER = 0.2f;
constexpr int PAIRS = 1000, RUNS = 9, LONGEST = 4096;

struct Model {
    std::vector<float> vertices;
    std::vector<int> corners;
};

struct Built {
    rcPolyMesh *polygons;
    rcPolyMeshDetail *detail;
};

struct Pair {
    dtPolyRef polygons[2];
    float points[2][3];
};

static void need(bool holds, const char *what) {
    if (!holds) {
        std::fprintf(stderr, "cannot %s\n", what);
        std::exit(2);
    }
}

template <typename Work> static double median_ms(Work work) {
    std::vector<double> times;
    for (int run = 0; run < RUNS; run++) {
        auto start = std::chrono::steady_clock::now();
        work();
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    return times[RUNS / 2];
}

static Model read_model(const char *path) {
    std::ifstream file(path);
    need(file.good(), "open the model");
    Model model;
    for (std::string line, word; std::getline(file, line);) {
        std::istringstream words(line);
        if (!(words >> word)) continue;
        if (word == "v") {
            for (int axis = 0; axis < 3 && words >> word; axis++) model.vertices.push_back(std::stof(word));
        } else if (word == "f") {
            std::vector<int> ring;
            while (words >> word) ring.push_back(std::stoi(word) - 1);
            for (size_t at = 2; at < ring.size(); at++)
                model.corners.insert(model.corners.end(), {ring[0], ring[at - 1], ring[at]});
        }
    }
    return model;
}

// The settings that are not the agent's are Recast's usual ones.
static Built build(const Model &model) {
    rcContext context(false);
    const int vertices = model.vertices.size() / 3, triangles = model.corners.size() / 3;
    const int height = std::ceil(HEIGHT / LAYER), climb = std::floor(CLIMB / LAYER), radius = std::ceil(RADIUS / CELL);
    float low[3], high[3];
    int width, depth;
    rcCalcBounds(model.vertices.data(), vertices, low, high);
    rcCalcGridSize(low, high, CELL, &width, &depth);

    rcHeightfield *solid = rcAllocHeightfield();
    need(rcCreateHeightfield(&context, *solid, width, depth, low, high, CELL, LAYER), "make the grid");
    std::vector<unsigned char> areas(triangles);
    rcMarkWalkableTriangles(&context, SLOPE, model.vertices.data(), vertices, model.corners.data(), triangles, areas.data());
    need(rcRasterizeTriangles(&context, model.vertices.data(), vertices, model.corners.data(), areas.data(), triangles, *solid, climb), "rasterise");
    rcFilterLowHangingWalkableObstacles(&context, climb, *solid);
    rcFilterLedgeSpans(&context, height, climb, *solid);
    rcFilterWalkableLowHeightSpans(&context, height, *solid);

    rcCompactHeightfield *open = rcAllocCompactHeightfield();
    rcContourSet *contours = rcAllocContourSet();
    Built built{rcAllocPolyMesh(), rcAllocPolyMeshDetail()};
    need(rcBuildCompactHeightfield(&context, height, climb, *solid, *open) && rcErodeWalkableArea(&context, radius, *open) &&
             rcBuildDistanceField(&context, *open) && rcBuildRegions(&context, *open, 0, 8 * 8, 20 * 20) &&
             rcBuildContours(&context, *open, 1.3f, 40, *contours) && rcBuildPolyMesh(&context, *contours, 6, *built.polygons) &&
             rcBuildPolyMeshDetail(&context, *built.polygons, *open, 6 * CELL, LAYER, *built.detail),
         "build the mesh");
    rcFreeHeightField(solid);
    rcFreeCompactHeightfield(open);
    rcFreeContourSet(contours);
    return built;
}

static double area_of(const rcPolyMeshDetail &detail) {
    double area = 0;
    for (int patch = 0; patch < detail.nmeshes; patch++) {
        const unsigned *span = &detail.meshes[4 * patch];
        for (unsigned triangle = span[2]; triangle < span[2] + span[3]; triangle++) {
            auto corner = [&](int at) { return &detail.verts[3 * (span[0] + detail.tris[4 * triangle + at])]; };
            float first[3], second[3], across[3];
            rcVsub(first, corner(1), corner(0));
            rcVsub(second, corner(2), corner(0));
            rcVcross(across, first, second);
            area += 0.5 * std::sqrt(rcVdot(across, across));
        }
    }
    return area;
}

static void load(const Built &built, dtNavMesh &mesh) {
    rcPolyMesh &polygons = *built.polygons;
    std::fill_n(polygons.flags, polygons.npolys, 1);
    dtNavMeshCreateParams given{};
    given.verts = polygons.verts, given.vertCount = polygons.nverts;
    given.polys = polygons.polys, given.polyCount = polygons.npolys, given.nvp = polygons.nvp;
    given.polyAreas = polygons.areas, given.polyFlags = polygons.flags;
    given.detailMeshes = built.detail->meshes;
    given.detailVerts = built.detail->verts, given.detailVertsCount = built.detail->nverts;
    given.detailTris = built.detail->tris, given.detailTriCount = built.detail->ntris;
    given.walkableHeight = HEIGHT, given.walkableRadius = RADIUS, given.walkableClimb = CLIMB;
    given.cs = CELL, given.ch = LAYER, given.buildBvTree = true;
    rcVcopy(given.bmin, polygons.bmin);
    rcVcopy(given.bmax, polygons.bmax);
    unsigned char *data;
    int size;
    need(dtCreateNavMeshData(&given, &data, &size) && dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)), "load the mesh");
}

static float chance() {
    static std::mt19937 source(7);
    return (source() >> 8) / 16777216.0f;
}

int main(int count, char **arguments) {
    need(count == 2, "run without one OBJ file");
    const Model model = read_model(arguments[1]);
    Built built{};
    const double generation = median_ms([&] { built = build(model); });
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    load(built, mesh);
    need(dtStatusSucceed(query.init(&mesh, LONGEST)), "start a query");

    std::vector<Pair> pairs(PAIRS);
    // Detour now and then finds no height for a point that it has picked.
    for (Pair &pair : pairs)
        for (int end : {0, 1})
            for (int tries = 1; dtStatusFailed(query.findRandomPoint(&filter, chance, &pair.polygons[end], pair.points[end])); tries++)
                need(tries < 100, "pick a point");

    static dtPolyRef corridor[LONGEST], entered[LONGEST];
    static float points[3 * LONGEST];
    // The number of points, which is none if the path stops short.
    auto find = [&](const Pair &pair, int options) {
        int length = 0, found = 0;
        query.findPath(pair.polygons[0], pair.polygons[1], pair.points[0], pair.points[1], &filter, corridor, &length, LONGEST);
        if (length > 0 && corridor[length - 1] == pair.polygons[1])
            query.findStraightPath(pair.points[0], pair.points[1], corridor, length, points, nullptr, entered, &found, LONGEST, options);
        return found;
    };
    // Only pairs that are joined are timed, since the others cost Detour a search of a whole island.
    std::vector<Pair> joined;
    std::copy_if(pairs.begin(), pairs.end(), std::back_inserter(joined), [&](const Pair &pair) { return find(pair, 0) > 0; });
    const double queries = median_ms([&] {
        for (const Pair &pair : joined) find(pair, 0);
    });
    std::printf("%f %f %f %d\n", area_of(*built.detail), generation, 1000 * queries / joined.size(), built.detail->ntris);

    for (const Pair &pair : pairs) {
        const int found = find(pair, DT_STRAIGHTPATH_ALL_CROSSINGS);
        double in_plan = 0, on_ground = 0;
        // Detour's points are on its coarse polygons, and the lines between them cut through the ground.
        // To measure along the ground, as ours are, each leg is laid over its detail mesh.
        float last[3];
        rcVcopy(last, points);
        for (int leg = 0; leg + 1 < found; leg++) {
            const float *from = &points[3 * leg], *to = from + 3;
            const double length = std::hypot(to[0] - from[0], to[2] - from[2]);
            in_plan += length;
            for (int steps = length / 0.05 + 1, step = 0; step < steps; step++) {
                float at[3];
                dtVlerp(at, from, to, (step + 0.5f) / steps);
                if (dtStatusFailed(query.getPolyHeight(entered[leg], at, &at[1]))) continue;
                on_ground += rcVdist(last, at);
                rcVcopy(last, at);
            }
        }
        if (found > 0) on_ground += rcVdist(last, &points[3 * found - 3]);
        for (const auto &point : pair.points) std::printf("%f %f %f ", point[0], point[1], point[2]);
        std::printf("%d %f %f\n", found > 0, in_plan, on_ground);
    }
}
