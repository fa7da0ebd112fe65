#include "tests/distance/fcl_distance.h"

#include <fcl/geometry/shape/box.h>
#include <fcl/geometry/shape/capsule.h>
#include <fcl/geometry/shape/cylinder.h>
#include <fcl/geometry/shape/sphere.h>
#include <fcl/narrowphase/collision_request.h>
#include <fcl/narrowphase/collision_result.h>
#include <fcl/narrowphase/distance_request.h>
#include <fcl/narrowphase/distance_result.h>

/* The library holds these for double. Its own headers would compile all of FCL's algorithms here.
 */
namespace fcl {
template <typename S>
std::size_t collide(const CollisionGeometry<S> *, const Transform3<S> &,
                    const CollisionGeometry<S> *, const Transform3<S> &,
                    const CollisionRequest<S> &, CollisionResult<S> &);
template <typename S>
S distance(const CollisionGeometry<S> *, const Transform3<S> &, const CollisionGeometry<S> *,
           const Transform3<S> &, const DistanceRequest<S> &, DistanceResult<S> &);
} // namespace fcl

static std::shared_ptr<fcl::CollisionGeometryd> geometry_of(const ikb_shape &shape) {
    const double *half = shape.half;
    switch (shape.kind) {
    case IKB_SPHERE:
        return std::make_shared<fcl::Sphered>(shape.radius);
    case IKB_CAPSULE:
        return std::make_shared<fcl::Capsuled>(shape.radius, 2 * half[2]);
    case IKB_CYLINDER:
        return std::make_shared<fcl::Cylinderd>(shape.radius, 2 * half[2]);
    default:
        return std::make_shared<fcl::Boxd>(2 * half[0], 2 * half[1], 2 * half[2]);
    }
}

static fcl::Transform3d place_of(const ikb_shape &shape) {
    fcl::Transform3d place = fcl::Transform3d::Identity();
    place.linear() = fcl::Quaterniond(shape.frame.rotation).toRotationMatrix();
    place.translation() = fcl::Vector3d(shape.frame.position);
    return place;
}

/* FCL's own signed distance stops the program with a failed assertion on some overlaps. */
double fcl_distance(const ikb_shape *first, const ikb_shape *second) {
    auto one = geometry_of(*first);
    auto other = geometry_of(*second);
    fcl::CollisionRequestd touching(8, true);
    fcl::CollisionResultd contacts;
    double depth = -1;
    fcl::collide(one.get(), place_of(*first), other.get(), place_of(*second), touching, contacts);
    for (size_t i = 0; i < contacts.numContacts(); i++) {
        depth = fmax(depth, contacts.getContact(i).penetration_depth);
    }
    if (contacts.isCollision()) {
        return -depth;
    }
    fcl::DistanceRequestd request;
    request.distance_tolerance = 1e-12;
    fcl::DistanceResultd result;
    fcl::distance(one.get(), place_of(*first), other.get(), place_of(*second), request, result);
    return result.min_distance;
}
